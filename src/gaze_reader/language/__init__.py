"""What the reader knows of a language: lexicons, lexical maps, context and letter confusion."""
