"""What a person does on the screen. Each returns the seconds until the screen shows it."""

from functools import partial

PAGES = ("detect", "adapt", "data", "lessons")


def change_page(app, name, by_key):
    press = partial(app.send, "key", f"ctrl+{PAGES.index(name) + 1}")
    act = press if by_key else partial(app.click, "tab", "page", name)
    return app.see(act, lambda state: state["page"] == name)


def change_tab(app, bar, name):
    return app.see(partial(app.click, "tab", bar, name), lambda s: s["tabs"].get(bar) == name)


def change_theme(app):
    dark = not app.state()["dark"]
    keys = ("alt+v", "h", *["Down"] * (1 + dark), "Return")
    return app.see(partial(app.send, "key", *keys), lambda state: state["dark"] == dark)


def change_anything(app, random):
    """A page, a tab or the theme. Returns what was changed, and the seconds."""
    state, roll = app.state(), random.random()
    if roll < 0.15:
        return "theme", change_theme(app)
    if roll < 0.6 and state["tabs"]:
        bar = random.choice(sorted(state["tabs"]))
        names = [name for name in app.ask("tab_names")[bar] if name != state["tabs"][bar]]
        return "tab", change_tab(app, bar, random.choice(names))
    page = random.choice([name for name in PAGES if name != state["page"]])
    return "page", change_page(app, page, by_key=random.random() < 0.5)


def walk_lesson(app, name):
    """From the Lessons page and back to it. Yields each step and beat, with its seconds.

    Where the lesson moves a slider, they count from the end of that animation.
    """
    act, step, glide = partial(app.click, "lesson", name), None, 0
    while True:
        seconds = app.see(act, lambda state, was=step: state["step"] != was)
        yield (step := app.state()["step"]), seconds - glide
        if step is None:
            return
        app.settle()
        act, glide = partial(app.click, "next_button"), app.ask("glide_seconds")
