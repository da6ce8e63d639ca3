"""`python -m lecture_support.cli`, as course.py runs it."""

from lecture_support.cli import main

main()
