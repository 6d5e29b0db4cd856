/** How long each event waits for a verdict. Installed timeouts lie above these. */
export const WAIT_SECONDS = { PostToolUse: 5, Stop: 120 } as const;
export const SESSION_START_SECONDS = 30;
/** How much longer the client waits for a daemon that should have answered. */
export const GRACE_SECONDS = 10;
