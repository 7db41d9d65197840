/** A Python in a Web Worker. Arguments and values are JSON, with Uint8Array for bytes. */
interface Python {
  /** Loads it, once. Every other method does so too. */
  start(): Promise<void>;
  /** Ends whatever it is doing. The next call starts a new one, with no widgets. */
  stop(): void;
  /** Calls `"module:function"`. */
  call(name: string, args?: Value[], keywords?: object): Promise<Value>;
  /** The same for a function whose last argument takes news, which `listen` hears at once. */
  follow(name: string, args: Value[], listen: (news: Value) => void): Promise<Value>;
  /** Calls a method of `Host` in `pca_widgets/web/host.py`. */
  request(method: string, ...args: Value[]): Promise<Value>;
  /** The models of the hosted controllers, by their numbers. */
  models: Map<number, PageModel>;
  /** Replaces what is in `el` with the widget of the controller that `"module:function"` returns. */
  show(el: HTMLElement, name: string, args?: Value[], keywords?: object): Promise<Hosted>;
}

interface Hosted {
  model: PageModel;
  /** Calls a method of the controller, or a `"module:function"` with the controller first. */
  call(name: string, args?: Value[], keywords?: object): Promise<Value>;
  /** Has Python make the controller now. */
  wake(): Promise<void>;
  close(): void;
}

interface PageScripts {
  /** Settles once `widget-state.js` has unpacked the widgets' saved state. */
  stateReady?: Promise<void>;
  /** The one that hosts the page's widgets. */
  python: Python;
  newPython(): Python;
  /** One of the site's Python files, or an error that says why it cannot be had. */
  fetchFile(name: string): Promise<Uint8Array>;
  download(name: string, content: BlobPart, type?: string): void;
}
