export interface GroupOptions {
  /** Attributes that hold a conversation's id, tried before the well-known ones. */
  readonly conversationKeys?: readonly string[] | undefined;
  /** Span or resource attributes that become labels under their own names, such as `deployment.environment.name`. */
  readonly labelAttributes?: readonly string[] | undefined;
}
