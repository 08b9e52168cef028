// Runs in every frame before the page's own scripts, and answers the crawler's questions.
(() => {
  const LONGEST_TIMER = 3000;
  const LARGEST_PAGE = 10_000_000;
  const VOID = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
  const UNREAD = new Set("style noscript template noembed noframes xmp plaintext path".split(" "));
  const REFERENCES = new Set(["id", "for", "form", "list", "aria-labelledby", "aria-describedby"]);

  // No request interception sees these.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    delete window[name];
  }

  // A timer that has yet to fire for the first time may be the one that builds the form.
  const timers = new Map();
  for (const kind of ["Timeout", "Interval"]) {
    const [set, clear] = [window[`set${kind}`], window[`clear${kind}`]];
    window[`set${kind}`] = (action, delay, ...rest) => {
      const id = set(action, delay, ...rest);
      if (delay > 0 && delay <= LONGEST_TIMER) timers.set(id, performance.now() + Number(delay));
      return id;
    };
    window[`clear${kind}`] = (id) => {
      timers.delete(id);
      clear(id);
    };
  }

  // A form's controls hide its properties: <input name="attributes"> is form.attributes.
  const getter = (type, name) => {
    const { get } = Object.getOwnPropertyDescriptor(type.prototype, name);
    return (node) => get.call(node);
  };
  const childNodes = getter(Node, "childNodes");
  const [localName, attributes, shadowRoot] = ["localName", "attributes", "shadowRoot"].map(
    (name) => getter(Element, name),
  );
  const escape = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

  function* elements(root) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      if (shadowRoot(element)) yield* elements(shadowRoot(element));
    }
  }

  function state() {
    let things = 0;
    let boxes = 0;
    for (const element of elements(document)) {
      things += ["a", "input", "select", "option", "iframe"].includes(localName(element));
      boxes += localName(element) === "input" && ["text", "search"].includes(element.type);
    }
    for (const [id, due] of timers) if (due < performance.now() - 50) timers.delete(id);
    return { things, boxes, timers: timers.size, loading: document.readyState === "loading" };
  }

  // The document as it is shown, with open shadow roots in their hosts and slots filled.
  function html() {
    const parts = [`<!doctype html><base href="${escape(document.baseURI)}">`];
    const [owners, numbers] = [new Map(), new Map()];
    let size = 0;
    const write = (text) => {
      if ((size += text.length) < LARGEST_PAGE) parts.push(text);
    };

    // Ids are private to a shadow root, so two components may use the same.
    function unique(id, root) {
      if (!owners.has(id)) owners.set(id, document.getElementById(id) ? document : root);
      if (!numbers.has(root)) numbers.set(root, numbers.size);
      return owners.get(id) === root ? id : `${id}-${numbers.get(root)}`;
    }

    function attributesOf(element, tag) {
      const found = new Map([...attributes(element)].map(({ name, value }) => [name, value]));
      const flag = (name, on) => (on ? found.set(name, "") : found.delete(name));
      if (tag === "option") flag("selected", element.selected);
      if (tag === "input" && ["checkbox", "radio"].includes(element.type)) {
        flag("checked", element.checked);
      } else if (tag === "input" && element.value) {
        found.set("value", element.value);
      }
      const root = Node.prototype.getRootNode.call(element);
      return [...found].map(([name, value]) => {
        if (root !== document && REFERENCES.has(name)) {
          value = value.replace(/\S+/g, (id) => unique(id, root));
        }
        return ` ${name}="${escape(value)}"`;
      });
    }

    function walk(node, depth) {
      if (node instanceof Text) return write(escape(node.data));
      if (!(node instanceof Element) || depth > 500 || size > LARGEST_PAGE) return;
      const tag = localName(node);
      if (tag === "script" && /ld\+json/i.test(node.type)) {
        write(`<script type="application/ld+json">${node.text.replaceAll("<", "\\u003c")}</script>`);
      }
      if (tag === "script" || UNREAD.has(tag)) return;
      const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
      write(`<${tag}${attributesOf(node, tag).join("")}>`);
      if (VOID.has(tag)) return;
      const children = slotted.length ? slotted : childNodes(shadowRoot(node) ?? node);
      for (const child of children) walk(child, depth + 1);
      write(`</${tag}>`);
    }

    walk(document.documentElement, 0);
    return { html: parts.join("").toWellFormed(), encoding: document.characterSet };
  }

  // Views such as #/search have no address that the frontier could fetch.
  function routes() {
    const links = [...elements(document)].filter((element) => localName(element) === "a");
    return links
      .map((link) => [link.getAttribute("href") ?? "", link.textContent.slice(0, 100)])
      .filter(([href]) => /^\/?#[!/]./.test(href))
      .slice(0, 200);
  }

  Object.defineProperty(window, "__deepcrawl", { value: Object.freeze({ state, html, routes }) });
})();
