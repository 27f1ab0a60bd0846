"""Bar charts and scatter plots, drawn without scripts."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil, floor, log10

from reglet.evaluation.output.markup import Element, tag
from reglet.evaluation.output.wording import interval, percent
from reglet.evaluation.results import Estimate

_COLOURS = 6
_WIDTH, _HEIGHT, _LEFT, _BOTTOM, _MARGIN = 520, 300, 44, 42, 12


def legend(series: Sequence[str]) -> Element:
    entries = (tag("span", tag(f"i.{_colour(index)}"), name) for index, name in enumerate(series))
    return tag("p.legend", *(entries if len(series) > 1 else ()))


def bar_chart(
    title: str, rows: Iterable[tuple[str, Sequence[Estimate]]], series: Sequence[str], top: float | None = 1
) -> Element:
    """One bar for each row and series, with its interval. Without `top`, the axis fits the values."""
    rows = list(rows)
    highest = max((estimate.value or 0 for _, estimates in rows for estimate in estimates), default=0)
    end = top or _ticks(1.15 * highest or 0.01)[-1]

    def place(value: float) -> str:
        return f"{100 * min(max(value / end, 0), 1):.2f}%"

    def bar(index: int, estimate: Estimate) -> Iterable[Element]:
        track = tag("span.track", tag(f"i.{_colour(index)}", style=f"width:{place(estimate.value or 0)}"))
        if estimate.low is not None and estimate.high is not None:
            style = f"left:{place(estimate.low)};right:{place(end - estimate.high)}"
            track.append(tag("b", style=style))
        track.set("title", interval(estimate))
        return track, tag("span.value", percent(estimate.value))

    cells = []
    for name, estimates in rows:
        bars = (part for index, estimate in enumerate(estimates) for part in bar(index, estimate))
        cells += [tag("span.name", name), tag("span.series", *bars)]
    axis = tag("span.axis", tag("span", "0"), tag("span", f"{100 * end:g}%"))
    return tag("figure", tag("figcaption", title), tag("div.bars", *cells, tag("span"), axis), legend(series))


def scatter_plot(title: str, x_title: str, series: Mapping[str, Sequence[tuple[int, float]]]) -> Element:
    """Rates from 0 to 1 against a count."""
    x_ticks = _ticks(max((x for points in series.values() for x, _ in points), default=0) or 1)

    def across(x: float) -> float:
        return round(_LEFT + (_WIDTH - _LEFT - 2 * _MARGIN) * x / x_ticks[-1], 1)

    def down(y: float) -> float:
        return round(_MARGIN + (_HEIGHT - _BOTTOM - _MARGIN) * (1 - max(y, 0)), 1)

    plot = tag("svg", viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=title)
    for y in _ticks(1):
        plot.append(tag("path.grid", d=f"M{_LEFT} {down(y)}H{across(x_ticks[-1])}"))
        plot.append(tag("text", f"{y:.0%}", x=_LEFT - 6, y=down(y) + 4, text_anchor="end"))
    for x in x_ticks:
        plot.append(tag("text", f"{x:,g}", x=across(x), y=down(0) + 17, text_anchor="middle"))
    plot.append(tag("text", x_title, x=across(x_ticks[-1] / 2), y=_HEIGHT - 5, text_anchor="middle"))
    for index, points in enumerate(series.values()):
        # One path of round dots, since ten thousand circle elements would slow the page.
        dots = "".join(dict.fromkeys(f"M{across(x)} {down(y)}h0" for x, y in points))
        plot.append(tag(f"path.dots.{_colour(index)}", d=dots, stroke_width=7 if len(points) < 500 else 2))
    return tag("figure", tag("figcaption", title), plot, legend(list(series)))


def _ticks(highest: float) -> list[float]:
    unit = 10.0 ** floor(log10(highest / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if 5 * unit * factor >= highest)
    return [step * index for index in range(ceil(highest / step) + 1)]


def _colour(index: int) -> str:
    return f"series{index % _COLOURS}"
