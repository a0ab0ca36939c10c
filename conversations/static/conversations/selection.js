// A finished reply's figures become links, which splits the text that a selection is tied to.

function offsetOf(root, node, offset) {
  const range = new Range();
  range.setStart(root, 0);
  range.setEnd(node, offset);
  return range.toString().length;
}

export function pointAt(root, offset) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (offset <= walker.currentNode.length) return [walker.currentNode, offset];
    offset -= walker.currentNode.length;
  }
  return [root, root.childNodes.length];
}

export function keepingSelection(change) {
  const selection = getSelection();
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  const prose = !selection.isCollapsed && anchorNode.parentElement?.closest(".prose");
  if (!prose || !prose.contains(focusNode)) return change();
  const text = selection.toString();
  const ends = [offsetOf(prose, anchorNode, anchorOffset), offsetOf(prose, focusNode, focusOffset)];
  change();
  if (selection.toString() !== text) selection.setBaseAndExtent(...ends.flatMap((end) => pointAt(prose, end)));
}
