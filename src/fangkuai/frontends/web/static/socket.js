// A room's WebSocket, as net/client.py wants it, and the ticket that gets a reloaded page back into its room.

const TICKET = "fangkuai/ticket";

/** @param {string} url @param {() => void} arrived Called for each message, and when it closes. */
export function dial(url, arrived) {
  /** @type {string[][]} */
  const [incoming, waiting] = [[], []];
  /** @type {WebSocket | undefined} */
  let socket;
  const face = {
    is_closed: false,
    take: () => incoming.splice(0),
    close: () => socket?.close(),
    /** @param {string} text */
    send(text) {
      socket?.readyState === WebSocket.OPEN ? socket.send(text) : waiting.push(text);
    },
  };
  const closed = () => {
    face.is_closed = true;
    arrived();
  };
  try {
    socket = new WebSocket(url);
    socket.onopen = () => waiting.splice(0).forEach(face.send);
    socket.onmessage = ({ data }) => {
      incoming.push(String(data));
      arrived();
    };
    socket.onclose = closed;
  } catch {
    setTimeout(closed); // A page from https may not reach a server on plain http.
  }
  return face;
}

/** It lasts as long as the tab. @param {string} [text] To keep. */
export function ticket(text) {
  try {
    if (text !== undefined) sessionStorage.setItem(TICKET, text);
    return sessionStorage.getItem(TICKET) ?? "";
  } catch {
    return ""; // With site data blocked, a reloaded page comes back as someone new.
  }
}

/** The link that opened the page, if it was a room's. It is taken out of the address, as it is used once. */
export function takeInvitation() {
  const { href, pathname } = location;
  if (!/\/[0-9a-z]{8}$/i.test(pathname)) return "";
  history.replaceState(history.state, "", "./");
  return href;
}
