// Actions go to the kernel one at a time, so that a held key or a drag never builds a backlog.

const MOST_WAITING = 8;
const SUPERSEDED = new Set(["goto", "pan"]);

export function connect(model, root) {
  const name = Math.random().toString(36).slice(2);
  const waiting = [];
  let count = 0;
  let unanswered = null;

  function next() {
    const action = waiting.shift();
    unanswered = action ? `${name}-${++count}` : null;
    root.setAttribute("aria-busy", Boolean(action));
    if (action) model.send({ ...action, id: unanswered });
  }

  return {
    send(action, details = {}) {
      if (SUPERSEDED.has(action) && waiting.at(-1)?.do === action) waiting.pop();
      if (waiting.length < MOST_WAITING) waiting.push({ do: action, ...details });
      if (!unanswered) next();
    },
    answered(reply) {
      if (reply === unanswered) next();
    },
    get idle() {
      return !unanswered;
    },
  };
}
