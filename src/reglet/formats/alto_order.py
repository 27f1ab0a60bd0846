"""The two ways in which ALTO states a reading order."""

from reglet.formats.builder import Element, local_name
from reglet.page import OrderGroup


def stated_order(element: Element, page: Element, is_alone: bool) -> OrderGroup:
    # The order may name lines and words, which stand for their blocks here.
    block_of = {
        part.get("ID"): block.get("ID", "")
        for block in page.iter("{*}TextBlock")
        for part in block.iter("{*}TextLine", "{*}String")
    }
    on_page = {block.get("ID") for block in page.iter("{*}*")}
    seen: set[str] = set()

    def group(parent: Element) -> OrderGroup:
        members: list[str | OrderGroup] = []
        for child in parent:
            if local_name(child) != "ElementRef":
                members.append(group(child))
                continue
            for reference in child.get("REF", "").split():
                block = block_of.get(reference, reference)
                if block not in seen and (is_alone or block in on_page):
                    seen.add(block)
                    members.append(block)
        return OrderGroup(members, local_name(parent) != "UnorderedGroup", parent.get("ID"))

    return group(element[0] if len(element) == 1 else element)


def chained(in_file_order: OrderGroup, next_block: dict[str, str]) -> OrderGroup:
    """The order that IDNEXT gives, where that differs from the file's."""
    if not next_block:
        return in_file_order
    blocks = list(in_file_order.region_ids())
    waiting, successors = set(blocks), set(next_block.values())
    order: list[str | OrderGroup] = []
    # Blocks in a loop have no head, so every block gets a second turn.
    for head in [block for block in blocks if block not in successors] + blocks:
        block = head
        while block in waiting:
            waiting.remove(block)
            order.append(block)
            block = next_block.get(block, "")
    return in_file_order if order == blocks else OrderGroup(order)
