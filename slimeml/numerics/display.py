"""A fitted model's weights, by name, as a table for a notebook."""

from html import escape

from slimeml.languages import tr

MOST_ROWS = 30
NOT_MATHEMATICS = "mathjax_ignore tex2jax_ignore"  # a column's name may hold dollar signs


def weights_html(title: str, names: list[str], weights: list[float]) -> str:
    rows = [
        f"<tr><th>{escape(name).replace('$', '<span>$</span>')}</th><td>{weight:z.6g}</td></tr>"
        for name, weight in zip(names, weights, strict=True)
    ]
    if len(rows) > MOST_ROWS:
        more = tr("and {count:,} more", count=len(rows) - MOST_ROWS)
        hidden = f"<tr><th>…</th><td>{more}</td></tr>"
        rows = [*rows[: MOST_ROWS - 1], hidden, rows[-1]]
    heading = f"<tr><th></th><th>{tr('weight')}</th></tr>"
    return (
        f'<div class="{NOT_MATHEMATICS}"><pre>{escape(title)}</pre><table><thead>'
        f"{heading}</thead><tbody>{''.join(rows)}</tbody></table></div>"
    )
