// Whatever the camera read reaches the page as text nodes, never as markup.

const MOST_SIDE_PX = 2400;
const RETRY_MS = 1000;
const $ = (id) => document.getElementById(id);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const row = (...cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));

function wordElement(word) {
  const letters = [...word.text].map((letter, index) =>
    word.predicted.includes(index) ? element("span", { className: "predicted" }, letter) : letter,
  );
  const title = `${percent(word.confidence)} sure; fixations: ${word.fixations}`;
  return element("span", { className: word.doubtful ? "doubtful" : "", title }, ...letters);
}

function showWords(words) {
  const box = $("text");
  const following = box.scrollHeight - box.scrollTop - box.clientHeight < 30;
  const lines = [];
  words.forEach((word, index) => {
    if (word.line !== words[index - 1]?.line) lines.push(element("p"));
    lines.at(-1).append(wordElement(word), " ");
  });
  box.replaceChildren(...lines);
  if (following) box.scrollTop = box.scrollHeight;
}

function showMap(rows) {
  $("map-panel").hidden = !rows;
  if (!rows) return;
  const canvas = Object.assign($("map"), { width: rows[0].length, height: rows.length });
  const pen = canvas.getContext("2d");
  const least = rows.flat().reduce((a, b) => Math.min(a, b), 99);
  rows.forEach((nodes, y) =>
    nodes.forEach((activity, x) => {
      // Most nodes respond a little to any letter, so the scale favours the winners.
      const heat = ((activity - least) / (100 - least)) ** 3;
      pen.fillStyle = `rgb(${16 + 239 * heat} ${32 + 190 * heat} ${72 + 10 * heat})`;
      pen.fillRect(x, y, 1, 1);
    }),
  );
}

function healthRow({ name, level, message, values }) {
  const details = values.map((pair) => pair.join(": ")).join(" · ");
  const report = element("span", {}, message, element("small", {}, details));
  return row(element("span", { className: level }, level), name, report);
}

// What is wrong also stands at the top, since the table may be out of sight.
function showHealth(parts) {
  $("health").replaceChildren(...parts.map(healthRow));
  const faults = parts
    .filter(({ level }) => level !== "ok")
    .map(({ name, message }) => `${name}: ${message}`)
    .join("\n");
  if ($("faults").textContent !== faults) $("faults").textContent = faults;
}

const candidateRow = ([text, value]) => row(text, element("progress", { value }), percent(value));

const SHOW = {
  state: (state) => ($("state").textContent = state),
  words: showWords,
  candidates: (candidates) => $("candidates").replaceChildren(...candidates.map(candidateRow)),
  map: showMap,
  health: showHealth,
  simulator: (present) => ($("simulator").hidden = !present),
};

function showPicture(jpeg) {
  URL.revokeObjectURL($("camera").src);
  Object.assign($("camera"), { src: URL.createObjectURL(jpeg), hidden: false });
}

let socket = null;

// A tab that nobody looks at lets go, so that the robot draws nothing for it.
function connectWhileVisible() {
  if (document.hidden) return socket?.close();
  if (socket) return;
  socket = new WebSocket(`ws://${location.host}/live`);
  socket.onopen = () => {
    document.body.classList.remove("offline");
    SHOW.state("waiting for the reader");
    SHOW.map(null);
  };
  socket.onmessage = ({ data }) => {
    if (data instanceof Blob) return showPicture(data);
    for (const [name, part] of Object.entries(JSON.parse(data))) SHOW[name]?.(part);
  };
  socket.onclose = () => {
    socket = null;
    document.body.classList.add("offline");
    SHOW.state("not connected; trying again");
    setTimeout(connectWhileVisible, RETRY_MS);
  };
}

// The browser opens every format it knows, and turns a phone's photograph upright.
async function asJpeg(file) {
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can open.`);
  });
  const scale = Math.min(1, MOST_SIDE_PX / Math.max(picture.width, picture.height));
  const size = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = new OffscreenCanvas(...size);
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  pen.fillStyle = "white";
  pen.fillRect(0, 0, ...size);
  pen.drawImage(picture, 0, 0, ...size);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
}

async function send(path, body) {
  try {
    const answer = await fetch(path, { method: "POST", body: await body });
    $("problem").textContent = await answer.text();
  } catch (error) {
    $("problem").textContent = error.message;
  }
}

$("send").onclick = () => send("text", $("typed").value);
$("file").onchange = async ({ target }) => {
  if (target.files.length) await send("image", asJpeg(target.files[0]));
  target.value = "";
};
document.addEventListener("visibilitychange", connectWhileVisible);
connectWhileVisible();
