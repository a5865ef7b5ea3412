// Playing at a steady number of cycles a second, however quickly the kernel answers.

const TICK_MS = 30;

export function createPlayer(link, changed) {
  let timer = null;
  let owed = 0;
  let last = 0;

  function tick() {
    const now = performance.now();
    owed = Math.min(owed + ((now - last) / 1000) * player.speed, Math.max(1, player.speed / 2));
    last = now;
    if (owed >= 1 && link.idle) {
      link.send("resume", { cycles: Math.floor(owed) });
      owed %= 1;
    }
  }

  const player = {
    speed: 5,
    toggle() {
      if (timer) return player.stop();
      [owed, last] = [1, performance.now()];
      timer = setInterval(tick, TICK_MS);
      changed(true);
    },
    stop() {
      clearInterval(timer);
      timer = null;
      changed(false);
    },
  };
  return player;
}
