"""Never says that it is ready: it needs a file that was not handed in."""

with open("opening_book.txt") as book:
    print("ready", book.read())
