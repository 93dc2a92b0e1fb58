"""The exception for bad input, and its message to the user."""


class InputError(ValueError):
    """Bad input. The message is a whole sentence that names the cause, and is shown as it is."""


def explain(error: InputError | OSError) -> str:
    """The sentence to show for a failure that is no fault of the program."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
