/** What `kernel.js` adds to a store. */
interface Store {
  /** Whether a kernel that made this widget is known to have stopped. */
  gone: boolean;
  /** What the kernel has yet to answer, oldest first. */
  waiting: KernelRequest[];
  /** Like `send`, and tells whether the kernel did it. */
  ask(action: string, content?: object, buffers?: ArrayBuffer[]): Promise<boolean>;
}

interface KernelRequest {
  id: string;
  action: string;
  content: Record<string, Value>;
  settle(done: boolean): void;
}

/** The keys of `views/messages.py`. */
type Messages = Record<string, string>;
