const SIGN_OF_LINK = /[/\\<&%]|[.:]\S|\]\(|(?:url|image-set)\(|@import/i;

/** A quick test that rules out most prose. Every spelling of a link has one of these signs. */
export function mayHoldLink(text: string): boolean {
  return SIGN_OF_LINK.test(text);
}
