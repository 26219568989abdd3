import type { BatchPayload } from './client.js';

/** The client drops a heartbeat that is not due. */
const HEARTBEAT_MS = 250;

/** Keeps a member in its group while a batch is handled. */
export class Heartbeats {
  private readonly timer = setInterval(() => this.beat(), HEARTBEAT_MS);
  private failure: { readonly error: unknown } | undefined = undefined;

  constructor(private readonly payload: BatchPayload) {}

  /** Whether the batch is still this member's to handle, as far as it has heard. */
  get isOurs(): boolean {
    return !this.failure && !this.payload.isStale();
  }

  async beat(): Promise<boolean> {
    try {
      if (!this.failure) await this.payload.heartbeat();
    } catch (error) {
      this.failure = { error };
    }
    return this.isOurs;
  }

  /** A failed heartbeat is thrown only here, so that no send outlives its batch. */
  end(): void {
    clearInterval(this.timer);
    if (this.failure) throw this.failure.error;
  }
}
