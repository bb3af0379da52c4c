/** An MCP client often puts the server's name before the tool's. */
export function sameTool(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return long.endsWith(short) && (a === b || /[_.:/-]/.test(long.charAt(long.length - short.length - 1)));
}
