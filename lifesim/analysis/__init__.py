"""What runs and patterns are: the census, identification, surveys, circuits and searches.

Results are typed values with no sentences in them. `lifesim.words` puts them into words.
"""
