"""The pages' forms. They are rendered at build time, so a page is whole before Python loads."""

from typing import Any

from mlnotes._language import say


def render(template: str, **values: Any) -> str:
    """One of the templates in this folder, with its values escaped."""
    import jinja2  # only the build has it

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(say=say, zip=zip)
    return environment.get_template(template).render(values)
