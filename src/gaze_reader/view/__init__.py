"""The live view: one web page that shows what the reader sees and believes."""
