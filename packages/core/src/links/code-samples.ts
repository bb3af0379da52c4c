/** Returns a test of whether an index lies between Markdown's backticks or fences. Ask in rising order. */
export function codeSamples(text: string): (index: number) => boolean {
  const marks = /`+|~{3,}/g;
  let start = -1;
  let end = -1;
  return (index) => {
    while (end <= index) {
      const opening = marks.exec(text);
      let closing = opening && marks.exec(text);
      while (closing && closing[0] !== opening?.[0]) closing = marks.exec(text);
      start = opening && closing ? opening.index : Number.POSITIVE_INFINITY;
      end = closing?.index ?? Number.POSITIVE_INFINITY;
    }
    return start < index;
  };
}
