"""The Chinese edition: its catalogues, and the checks that keep it equal to the English."""
