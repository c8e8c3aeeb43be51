"""A figure as one web page, on which a reader answers the questions by clicking."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from typing import Any

from carole.drawing.figure import Box, Figure, hint_lines, label


def node_of(box: Box, ids: dict[Box, int]) -> dict[str, Any]:
    """A box as the page's script reads it."""
    if not box.branches:
        names = [*map(label, box.data.get("secrets", ()))]
        return {"text": box.text, "names": names, "hints": hint_lines(box)}
    leads = [
        {"text": branch.text, "also": branch.also, "replies": branch.replies, "to": ids[branch.box]}
        for branch in box.branches
    ]
    return {"text": box.text, "question": str(box.data["question"]), "leads": leads}


def digest(code: str) -> str:
    """The hash by which the page's security policy allows a script or a style."""
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"


def write(figure: Figure) -> str:
    """The page. A liar's strategy is played by its certificate's steps, with actual numbers."""
    game: dict[str, Any]
    if "steps" in figure.data:
        start, questions, steps = (figure.data[key] for key in ("start", "questions", "steps"))
        script = RANGES + LIAR
        game = {"start": [*map(str, start)], "questions": questions, "steps": steps}
    elif "variant" in figure.data:
        script = RANGES + VARIANT
        start = figure.data["start"]
        game = {"start": [*map(str, start)], "questions": figure.data["questions"]}
        game |= figure.data["variant"]
    else:
        ids = {box: i for i, box in enumerate(figure.boxes)}
        script = TREE
        game = {
            "nodes": [node_of(box, ids) for box in figure.boxes],
            "table": "table" in figure.data,
        }
    script += SCRIPT
    data = json.dumps(game, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    title, *rest = [escape(line) for line in figure.caption] or ["A strategy"]
    policy = (
        f"default-src 'none'; img-src data:; style-src {digest(STYLE)}; script-src {digest(script)}"
    )
    slant = ' class="italic"' if figure.italic else ""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{STYLE}</style>
</head>
<body>
<main{slant}>
<h1>{title}</h1>
<noscript>This page needs JavaScript. carole also writes the key as plain text.</noscript>
<section aria-live="polite">
<p id="progress"></p>
<h2 id="question" dir="auto" tabindex="-1"></h2>
<div id="replies"></div>
<div id="doubts"></div>
<div id="hints"></div>
</section>
<nav><button id="back">Step back</button> <button id="restart">Start again</button></nav>
<h3 id="count"></h3>
<ul id="candidates"></ul>
<h3 id="so-far">Replies so far</h3>
<ol id="trail"></ol>
<footer>{"".join(f"<p>{line}</p>" for line in rest)}</footer>
</main>
<script type="application/json" id="game">{data}</script>
<script>{script}</script>
</body>
</html>
"""


# The style and the scripts of the web page. TREE, LIAR and VARIANT supply what SCRIPT shows.

STYLE = """
:root { color-scheme: light dark; font: 1.05rem/1.45 system-ui, sans-serif; }
main { max-width: 44rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.15rem; }
h2 { margin: 0 0 1rem; outline: none; max-height: 50vh; overflow-y: auto; }
h3 { font-size: 1rem; margin: 1.5rem 0 .4rem; }
h2, li, button { white-space: pre-wrap; }
section { padding: 1rem; margin: 1rem 0; border: 1px solid #005a8c; border-radius: .8rem;
  background: #0072b222; }
section.found { border: 3px solid; border-radius: 0; background: none; }
button { font: inherit; padding: .45rem 1rem; cursor: pointer; }
#progress { margin: 0 0 .3rem; }
#replies, #doubts, #candidates { display: flex; flex-wrap: wrap; gap: .4rem; padding: 0;
  margin: 0; }
#replies button { min-width: 4rem; font-weight: bold; }
#replies small { display: block; font-weight: normal; }
#doubts:not(:empty) { margin-top: .8rem; }
.italic .found h2, .italic #candidates { font-style: italic; }
#candidates li { list-style: none; padding: 0 .5rem; border: 1px solid #8888; }
#trail { margin: 0; }
#trail button { padding: 0 .5rem; }
footer { margin-top: 2rem; font-size: .85rem; }
"""

TREE = """
const game = JSON.parse(document.getElementById("game").textContent);
// A state lists the nodes that are still open, and the replies that each question may have had.
const first = {open: [0], told: new Map()};
const sorted = names => [...new Set(names)].sort(new Intl.Collator("en", {numeric: true}).compare);
function reached(open, follows) {
  const below = new Set(open);
  for (const i of below)
    for (const lead of game.nodes[i].leads ?? [])
      if (follows(game.nodes[i], lead)) below.add(lead.to);
  return [...below];
}
function after(open, told) {
  const fits = (node, lead) => told.has(node.question)
    && (told.get(node.question)?.some(r => lead.replies.includes(r)) ?? true);
  return {open: reached(open, fits).filter(i => !told.has(game.nodes[i].question)), told};
}
function view({open, told}) {
  const candidates = sorted(reached(open, () => true).flatMap(i => game.nodes[i].names ?? []));
  const at = open.find(i => game.nodes[i].leads), count = candidates.length;
  if (at === undefined) {
    const text = open.length === 1 ? game.nodes[open[0]].text : candidates.join("; ");
    const hints = open.flatMap(i => game.nodes[i].hints);
    const unsure = [...told.values()].includes(null);
    return {text, replies: [], candidates, count, hints, unsure};
  }
  const node = game.nodes[at], others = open.filter(i => i !== at);
  // A reply is remembered only for the sake of other ways that are open.
  const tell = replies => new Map([...told, [node.question, replies]]);
  const take = lead => others.length ? after(open, tell(lead.replies)) : after([lead.to], told);
  const replies = node.leads.map(lead => [lead.text, take(lead), lead.also]);
  const doubts = [
    ["I can't tell", after(open, tell(null))],
    ["None of these", {open: others, told}],
  ];
  return {text: node.text, replies, candidates, count, doubts: game.table ? doubts : []};
}
"""

# Sets of numbers as ranges, for LIAR and VARIANT.
RANGES = """
const game = JSON.parse(document.getElementById("game").textContent);
const sum = counts => counts.reduce((a, b) => a + b, 0n), least = (a, b) => a < b ? a : b;
const running = counts => counts.map((_, i) => sum(counts.slice(0, i + 1)));
const size = ranges => sum(ranges.map(([a, b]) => b - a + 1n));
const listing = ranges => ranges.map(([a, b]) =>
  a === b ? `${a}` : a + 1n === b ? `${a}, ${b}` : `${a}..${b}`).join(", ");
function joined(ranges) {
  const union = [];
  for (const [a, b] of [...ranges].sort((x, y) => x[0] < y[0] ? -1 : 1))
    union.push([union.at(-1)?.[1] === a - 1n ? union.pop()[0] : a, b]);
  return union;
}
function split(ranges, count) {
  const low = [], high = [];
  for (const [a, b] of ranges) {
    if (count > 0n) low.push([a, least(b, a + count - 1n)]);
    if (count <= b - a) high.push([count > 0n ? a + count : a, b]);
    count -= b - a + 1n;
  }
  return [low, high];
}
const counts = game.start.map(BigInt);
const dealt = running(counts).map((end, i) => counts[i] ? [[end - counts[i] + 1n, end]] : []);
const listed = piles => piles.flatMap((pile, i) =>
  pile.length ? [`${listing(pile)}, after ${i} lie${i === 1 ? "" : "s"}`] : []);
"""

# This restates by_steps and Turn.after of carole.search.liar.turn.
LIAR = """
function choose(n, k) {
  let ways = 1n;
  for (let i = 0; i < k; i++) ways = ways * BigInt(n - i) / BigInt(i + 1);
  return ways;
}
function move(position, left, step) {
  const k = position.length - 1, sums = running(position), below = [0n, ...sums];
  const harder = step && [0n, ...running(step[1].map(BigInt))], top = position.findIndex(x => x);
  const taken = position.slice(0, k).map((_, i) =>
    step ? least(sums[i], harder[i] + BigInt(step[2][i])) - below[i] : BigInt(i === top));
  const lean = sum([...taken, 0n].map((v, i) => (2n * v - position[i]) * choose(left - 1, k - i)));
  return [...taken, lean > 0n ? 0n : least((1n - lean) / 2n, position[k])];
}
const first = {piles: dealt, left: game.questions, step: game.steps[0]};
function view({piles, left, step}) {
  const position = piles.map(size), count = sum(position);
  const candidates = listed(piles);
  if (count <= 1n) return {text: listing(piles.flat()), replies: [], candidates, count};
  const parts = move(position, left, step).map((taken, i) => split(piles[i], taken));
  const after = side => ({
    piles: parts.map((part, i) => joined([...part[side], ...parts[i - 1]?.[1 - side] ?? []])),
    left: left - 1,
    step: step && game.steps[step[3 + side]],
  });
  const text = `Is it in ${listing(joined(parts.flatMap(part => part[0]))) || "the empty set"}?`;
  const replies = [["yes", after(0)], ["no", after(1)]];
  return {text, replies: replies.filter(([, next]) => next.piles.flat().length), candidates, count};
}
"""

# This restates carole.search.channels.turn.
VARIANT = """
const {words, steps, finding, symmetric} = game;
function spread(count, held, room) {
  const upTo = level => held.map((has, r) => level > has ? least(level - has, room[r]) : 0n);
  let low = 0n, high = sum(held) + count + 1n;
  while (high - low > 1n) {
    const middle = (low + high) / 2n;
    if (sum(upTo(middle)) <= count) low = middle; else high = middle;
  }
  const shares = upTo(low);
  upTo(low + 1n).forEach((more, r) => { if (sum(shares) < count) shares[r] = more; });
  return shares;
}
// For each reply and cell, the numbers that the reply is true of.
function partsOf({piles, at}) {
  const held = words.map(() => 0n), parts = words.map(() => []);
  const unpaired = piles.map((_, i) => steps[at][2].map(part => BigInt(part[i])));
  piles.forEach((pile, i) => {
    const count = size(pile), shares = words.map(() => 0n);
    const partners = finding ? unpaired.slice(0, i + 1).reverse()
      : [...unpaired.slice(i), words.map(() => count)];
    for (const room of partners)
      spread(least(count - sum(shares), sum(room)), held, room).forEach((more, r) => {
        shares[r] += more; held[r] += more; room[r] -= more;
      });
    shares.forEach((share, r) => { [parts[r][i], pile] = split(pile, share); });
  });
  return parts;
}
function step({left, at}, parts, r) {
  const moving = symmetric || r ? parts.filter((_, other) => other !== r) : [];
  const others = i => moving.flatMap(part => part[i] ?? []);
  const piles = parts[r].map((kept, i) => joined([...kept, ...others(i - 1)]));
  return {piles, left: left - 1, at: steps[at][3][r]};
}
const isOver = ({piles, left}) => finding ? sum(piles.map(size)) <= 1n : !left;
function useful(now) {
  while (finding && !isOver(now)) {
    const parts = partsOf(now);
    const possible = parts.flatMap((part, r) => part.flat().length ? [r] : []);
    if (possible.length > 1) break;
    now = step(now, parts, possible[0]);
  }
  return now;
}
const first = {piles: dealt, left: game.questions, at: game.at};
function view(now) {
  const candidates = listed(now.piles), count = sum(now.piles.map(size));
  if (isOver(now)) {
    const ending = finding ? undefined : "No question is left. Still alive:";
    return {text: listing(joined(now.piles.flat())), replies: [], candidates, count, ending};
  }
  const parts = partsOf(now), sets = parts.map(part => listing(joined(part.flat())));
  const named = sets.map((set, r) => `${words[r]} = {${set}}`);
  const text = words.length === 2 ? `Is it in ${sets[0] || "the empty set"}?`
    : `Is it in ${named.slice(0, -1).join(", ")} or ${named.at(-1)}?`;
  const replies = words.map((word, r) => [word, useful(step(now, parts, r))]);
  return {text, replies: replies.filter(([, next]) => next.piles.flat().length), candidates, count};
}
"""

SCRIPT = """
const MOST_CANDIDATES = 2000, trail = [], part = id => document.getElementById(id);
function element(tag, text, action) {
  const made = document.createElement(tag);
  made.textContent = text;
  made.dir = "auto";
  if (action) made.addEventListener("click", () => { action(); show(); part("question").focus(); });
  return made;
}
function fill(id, children) {
  part(id).replaceChildren();
  for (const child of children) part(id).append(child);
}
function show() {
  const {text, replies, candidates, count, doubts = [], hints = [], unsure, ending} =
    view(trail.length ? trail.at(-1).next : first);
  function button([reply, next, also]) {
    const made = element("button", reply, () => trail.push({text, reply, next}));
    if (also) made.append(element("small", also));
    return made;
  }
  part("question").parentNode.className = replies.length ? "" : "found";
  part("question").textContent = text;
  part("progress").textContent = replies.length ? `Question ${trail.length + 1}`
    : ending ? ending
    : count == 0 ? "Nothing here fits. Check your replies so far; or it is not in this key."
    : count == 1 ? "It is"
    : unsure ? "With what you could tell, it is one of"
    : "No question is sure to narrow it down further. It is one of";
  fill("replies", replies.map(button));
  fill("doubts", doubts.map(button));
  fill("hints", hints.map(hint => element("p", hint)));
  part("count").textContent = `${count.toLocaleString("en")} candidate${count == 1 ? "" : "s"}`;
  const extra = candidates.splice(MOST_CANDIDATES).length;
  if (extra) candidates.push(`and ${extra} more`);
  fill("candidates", candidates.map(name => element("li", name)));
  fill("trail", trail.map((turn, i) => {
    const item = element("li", `${turn.text} `);
    item.append(element("button", turn.reply, () => trail.splice(i)));
    item.lastChild.title = "Go back to this question";
    return item;
  }));
  part("back").disabled = part("restart").disabled = part("so-far").hidden = !trail.length;
}
part("back").addEventListener("click", () => { trail.pop(); show(); });
part("restart").addEventListener("click", () => { trail.splice(0); show(); });
show();
"""
