/** An attachment that makes a box a tab stop while it overflows, so that the keyboard can scroll it. */
export function scrollable(box: HTMLElement): () => void {
  const observer = new ResizeObserver(() => {
    const overflows = box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
    if (overflows) box.tabIndex = 0;
    else box.removeAttribute('tabindex');
  });
  for (const element of [box, ...box.children]) observer.observe(element);
  return () => observer.disconnect();
}
