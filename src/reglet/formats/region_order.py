"""Making a file's reading order consistent with its regions."""

from collections import defaultdict
from collections.abc import Iterator

from reglet.formats.builder import PageBuilder
from reglet.page import OrderGroup, Region


def settle_order(builder: PageBuilder, stated: OrderGroup) -> None:
    """Drop dead and repeated references, and read nested regions with the region that holds them.

    Regions that the order omits stay out of it, and are listed last, from the top of the page.
    """
    page = builder.page
    known = {region.id for region in page.regions}
    mentioned = set(stated.region_ids())
    unmentioned_children: defaultdict[str, list[str]] = defaultdict(list)
    for region in page.regions:
        if region.parent_id and region.id not in mentioned:
            unmentioned_children[region.parent_id].append(region.id)
    listed: set[str] = set()

    def family(region_id: str) -> Iterator[str]:
        listed.add(region_id)
        yield region_id
        for child in unmentioned_children.get(region_id, ()):
            yield from family(child)

    def settled(group: OrderGroup) -> OrderGroup:
        members: list[str | OrderGroup] = []
        for member in group.members:
            if isinstance(member, OrderGroup):
                if (inner := settled(member)).members:
                    members.append(inner)
            elif member not in known:
                builder.flag("dead-order-reference", member)
            elif member in listed:
                builder.flag("repeated-order-reference", member)
            else:
                relatives: list[str | OrderGroup] = [*family(member)]
                members.append(OrderGroup(relatives) if len(relatives) > 1 else member)
        return OrderGroup(members, group.ordered, group.id)

    page.order = settled(stated)
    if listed:
        omitted = [region for region in page.regions if region.id not in listed]
        page.regions = [region for region in page.regions if region.id in listed] + _from_the_top(omitted)
        for region in omitted:
            if any(line.text for line in region.lines):
                builder.flag("not-in-order", region.id)


def _from_the_top(regions: list[Region]) -> list[Region]:
    tops: dict[str | None, int] = {}
    for region in regions:
        # Parents come first, and their children stay with them.
        tops[region.id] = tops.get(region.parent_id, min((y for _, y in region.outline), default=0))
    return sorted(regions, key=lambda region: tops[region.id])
