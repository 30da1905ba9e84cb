"""A simulated human reader: the bayes planner behind a human eye."""
