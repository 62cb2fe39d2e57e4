"""From a scenario file to a plan, in one pass through five stages. `loading` runs them.

parse    reads the file, and those that it names, into the tables of `schema`
resolve  fills in what each definition is based on, and ties every name to the definition that it means
check    refuses what the rules forbid, and warns of what is probably a slip
plan     writes the record that the kernels deal from
trial    deals a few battles, to find what only dealing can tell

`worlds` comes before them all: it invents the data of a file.
"""
