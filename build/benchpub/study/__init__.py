"""What a study is: its schema, its loaded form and the problems it can have."""
