/** Whether a server that listens at this URL can be reached only from its own machine. */
export function isOnLoopback(url: string): boolean {
  return /^http:\/\/(127\.|\[::1\])/.test(url);
}
