"""What the tests that drive the site in a browser share."""

import re
import shlex
from urllib.parse import urldefrag, urlencode

import running


def settle(page):
    page.wait_for_function(
        "typeof start === 'undefined' || document.querySelector('main').ariaBusy === 'false'"
    )


def visit(page, site, name, **choices):
    page.goto(f"{(site / name).as_uri()}.html#{urlencode(choices)}")
    settle(page)


def follow(page, link):
    """Click a link to another page, and wait until that is drawn."""
    with page.expect_navigation():
        link.click()
    settle(page)


def select(page, **choices):
    for name, value in choices.items():
        page.select_option(f"#choose-{name}", value)
        settle(page)


def names(page):
    """The pipelines in the leaderboard's table, without their badges."""
    return page.locator("#ranking tbody th").evaluate_all(
        """cells => cells.map(cell => [...cell.childNodes]
            .filter(node => !node.classList?.contains("badge"))
            .map(node => node.textContent).join(""))"""
    )


def cells(page, selector):
    """A table's body as rows of texts."""
    return page.locator(f"{selector} tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    )


def in_sight(element):
    """Whether its middle is on the screen, with nothing over it."""
    return element.evaluate(
        """node => {
            const {x, y, width, height} = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def download(page, button):
    with page.expect_download() as saved:
        page.click(button)
    return saved.value.suggested_filename, saved.value.path()


def typed(command, *more):
    """The output of a command copied from a page."""
    program, *words = shlex.split(command)
    assert program == "imbbench"
    code, output, errors = running.command(*words, *more)
    assert code == 0, errors
    return output


def crawl(page, site, skip="^$"):
    """Open every page that a link leads to, and return their titles by address.

    Addresses that match `skip` are only checked to exist, as they are like another.
    """
    titles, waiting = {}, {(site / "index.html").as_uri()}
    while waiting:
        address = waiting.pop()
        if re.search(skip, address):
            titles[address] = None
            continue
        page.goto(address)
        settle(page)
        title, links, text, overflow = page.evaluate(
            """[document.querySelector("h1").textContent, [...document.links].map(a => a.href),
            document.body.innerText, document.documentElement.scrollWidth > innerWidth]"""
        )
        assert not overflow, address
        assert not {"NaN", "nan", "undefined", "null", "None"} & set(text.split()), address
        titles[address] = title
        waiting |= {urldefrag(link).url for link in links if link.startswith("file:")}
        waiting -= titles.keys()
    assert titles.keys() == {path.as_uri() for path in site.rglob("*.html")}
    return titles
