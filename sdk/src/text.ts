/** `position`, or one less if cutting there would split a surrogate pair. */
export function safeCut(text: string, position: number): number {
  return (text.codePointAt(position - 1) ?? 0) > 0xffff ? position - 1 : position;
}

export function markCut(kept: string, cutChars: number): string {
  return cutChars > 0 ? `${kept}[cut: ${cutChars} more characters]` : kept;
}
