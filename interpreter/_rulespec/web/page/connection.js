// The page's socket. It joins again by itself whenever it is dropped.

/** @import { Message, Send } from "./messages.d.ts" */

const FIRST_WAIT = 250;
const LONGEST_WAIT = 3000;
// A phone that wakes, or changes its network, can hold a dead socket for minutes without being told.
const SILENCE = 8000;

/**
 * Gives a way to send, and a way to hang up. `hear` gets `joined` before all else on each new socket.
 * @param {{key: string, table: string}} link
 * @param {(message: Message) => void} hear
 * @param {(isOnline: boolean) => void} showState
 */
export function connect(link, hear, showState) {
  /** @type {WebSocket} */
  let socket;
  let [wait, timer, isDone] = [FIRST_WAIT, 0, false];

  /** @type {Send} */
  const send = (type, fields = {}) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...fields }));
  };

  function after(/** @type {number} */ milliseconds, /** @type {() => void} */ action) {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  }

  function abandon() {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function retry() {
    abandon();
    if (isDone) return;
    showState(false);
    after(wait, open);
    wait = Math.min(2 * wait, LONGEST_WAIT);
  }

  function probe() {
    send("ping");
    after(SILENCE, retry);
  }

  function open() {
    socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    after(SILENCE, retry);
    socket.onclose = retry;
    socket.onopen = () => send("join", link);
    socket.onmessage = (event) => {
      /** @type {Message} */
      const message = JSON.parse(event.data);
      wait = FIRST_WAIT;
      isDone ||= message.type === "dismissed";
      after(SILENCE, probe);
      showState(true);
      hear(message);
    };
  }

  open();
  return { send, hangUp: abandon };
}
