"""Where each form is seen, and so when it is gone."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, exists, func, select

from deepcrawl.store.sql import chunks, insert_new
from deepcrawl.store.tables import forms, pages, sightings


def record(
    connection: Connection,
    sighted: Mapping[int, Collection[str]],
    unchanged: Collection[int],
    now: float,
) -> int:
    """Note the forms that pages hold now. Gives the number of forms that no page holds any more.

    ``unchanged`` pages hold what they held. A page that could not be loaded is in neither.
    """
    before = {
        (page, form)
        for chunk in chunks([*sighted, *unchanged])
        for page, form in connection.execute(
            select(sightings).where(sightings.c.page_id.in_(chunk))
        )
    }
    after = {(page, form) for page, ids in sighted.items() for form in ids}
    after |= {(page, form) for page, form in before if page not in sighted}
    rows = [{"page_id": page, "form_id": form} for page, form in after - before]
    insert_new(connection, sightings, rows)
    for chunk in chunks({form for _, form in after}):
        seen = forms.update().where(forms.c.id.in_(chunk))
        connection.execute(seen.values(last_seen=now, gone_at=None))
    return _forget(connection, before - after, now)


def _forget(connection: Connection, lost: set[tuple[int, str]], now: float) -> int:
    if not lost:
        return 0
    rows = [{"page": page, "form": form} for page, form in lost]
    page, form = bindparam("page", type_=pages.c.id.type), bindparam("form", type_=forms.c.id.type)
    connection.execute(
        sightings.delete().where(sightings.c.page_id == page, sightings.c.form_id == form), rows
    )
    # A record must point at a page that still has the form.
    elsewhere = (
        select(pages.c.url)
        .join_from(sightings, pages, pages.c.id == sightings.c.page_id)
        .where(sightings.c.form_id == forms.c.id)
        .order_by(pages.c.depth)
        .limit(1)
        .scalar_subquery()
    )
    connection.execute(
        forms.update()
        .where(forms.c.id == form, func.coalesce(forms.c.page_id, page) == page)
        .values(page_id=None, page_url=func.coalesce(elsewhere, forms.c.page_url)),
        rows,
    )
    nowhere = ~exists().where(sightings.c.form_id == forms.c.id)
    return sum(
        connection.execute(
            forms.update()
            .where(forms.c.id.in_(chunk), forms.c.gone_at.is_(None), nowhere)
            .values(gone_at=now)
        ).rowcount
        for chunk in chunks({form for _, form in lost})
    )
