// The layout of every PDF. The writer sets `lang` and `paper` above it, and calls the functions
// under "Sheets" below it. It knows the widths of these columns: see writers/pdf/sheets.py.

#let korean = lang == "ko"
#let (soft, rule, tint) = (luma(70), luma(150), luma(236))
#let indent = 1.6em
#let hang = 2em

#set page(paper: paper, margin: (x: 14mm, top: 15mm, bottom: 18mm))
#set columns(gutter: 8mm)
#set text(
  font: if korean { ("Noto Serif KR", "Libertinus Serif") } else { ("Libertinus Serif", "Noto Serif KR") }
    + ("Noto Sans KR", "New Computer Modern Math", "DejaVu Sans Mono"),
  size: 10.5pt,
  lang: if korean { "ko" } else { "en" },
  top-edge: 0.78em,
  bottom-edge: -0.22em,
  cjk-latin-spacing: none,
  hyphenate: false,
  ligatures: false,
)
#set par(leading: if korean { 0.5em } else { 0.32em }, spacing: 0.6em, linebreaks: "simple")
#set table(stroke: 0.4pt + soft, align: center + horizon, inset: (x: 0.2em, y: 0.28em))
#show math.equation: set text(font: ("New Computer Modern Math", "Noto Serif KR"))
#show math.equation.where(block: true): set align(left)

// Text

#let sans = text.with(font: ("Noto Sans KR", "New Computer Modern Math"))
// The Korean fonts have no bold, so their letters are outlined.
#let bold(words) = if korean or type(words) == str and words.contains(regex("\p{Hangul}")) {
  sans(stroke: 0.028em, words)
} else { text(weight: "bold", words) }
#let stress(words) = underline(offset: 0.24em, stroke: 0.06em, evade: false, bold(words))
#let emph(words) = if korean { sans(words) } else { std.emph(words) }
#let small(words) = sans(size: 8pt, fill: soft, words)
// A formula in a line, with all the height that it needs.
#let large(formula) = text(top-edge: "bounds", bottom-edge: "bounds", formula)
#let boxed(body) = box(stroke: 0.4pt, inset: 0.2em, baseline: 0.2em, body)

#let bubble(letter, size) = circle(
  width: size,
  stroke: 0.45pt,
  inset: 0pt,
  align(center + horizon, sans(size: size * 0.64, top-edge: "cap-height", bottom-edge: 0pt, letter)),
)
// An option's mark: A to E become Ⓐ to Ⓔ.
#let mark(letter) = if letter == "" { "•" } else if korean { letter } else {
  sans(str.from-unicode(letter.to-unicode() + 0x2475))
}

// Blocks

// Shrinks what is too wide to break.
#let fit(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else {
    scale(room.width / width * 100%, reflow: true, box(width: width, body))
  }
})

// Keeps `body` in one column, unless it is taller than any column.
#let whole(body, may-be-tall, ..style) = if may-be-tall {
  context {
    let width = (page.width - 28mm - 8mm * (page.columns - 1)) / page.columns
    let height = measure(block(..style, width: width, body)).height
    block(..style, width: 100%, breakable: height > page.height - 55mm, body)
  }
} else { block(..style, width: 100%, breakable: false, body) }

#let data(widths, head-rows, head-columns, rows) = table(
  columns: widths,
  fill: (x, y) => if y < head-rows or x < head-columns { tint },
  ..if head-rows > 0 { (table.header(..rows.slice(0, calc.min(head-rows, rows.len())).join()),) },
  ..rows.slice(calc.min(head-rows, rows.len())).join(default: ()),
)

// A short table of one-line cells, as rows of boxes: Typst reuses those, and sets it in half the time.
#let cell(width, is-head, body) = box(
  width: width,
  height: 1.56em,
  fill: if is-head { tint },
  stroke: 0.4pt + soft,
  align(center + horizon, body),
)
#let simple-row(widths, heads, row) = block(
  width: widths.sum() + 1pt,
  spacing: 0pt,
  for (x, (width, body)) in widths.zip(row).enumerate() { cell(width, x < heads, body) },
)
#let simple-data(widths, head-rows, head-columns, rows) = block(
  breakable: false,
  spacing: 0.7em,
  for (y, row) in rows.enumerate() {
    simple-row(widths, if y < head-rows { row.len() } else { head-columns }, row)
  },
)

#let framed(title, body) = block(
  width: 100%,
  above: 1.2em,
  below: 0.8em,
  stroke: 0.5pt,
  inset: (x: indent / 2, top: 1em, bottom: 0.7em),
  {
    if title != "" {
      let words = if korean { "<" + title + ">" } else { title }
      place(top + center, dy: -1.5em, box(fill: white, inset: (x: 0.4em), sans(size: 0.92em, words)))
    }
    body
  },
)

#let statement(label, words) = block(inset: (left: indent), { h(-indent); box(width: indent, label); words })

#let drawing(svg) = block(image(bytes(svg), format: "svg", width: 21em))
#let picture(name) = block(layout(room => {
  let size = measure(image(name))
  image(name, width: size.width * calc.min(1, room.width / size.width, 80mm / size.height))
}))

// Questions

#let numbered(number, body) = { place(dx: -hang - 0.5em * calc.max(number.len() - 3, 0), bold(number)); body }
#let lead(letter) = { h(-indent); box(width: indent, mark(letter)) }
#let marked(letter, words) = block(inset: (left: indent), { lead(letter); words })
#let options(across, items) = block(above: 0.8em, grid(
  columns: (1fr,) * across,
  row-gutter: 0.6em,
  align: horizon,
  ..items,
))
#let blank(width) = box(width: width, stroke: (bottom: 0.5pt), outset: (bottom: 0.2em))
#let answer-line(word, unit) = block(above: 1.3em, par({ word; " "; blank(9em); " "; unit }))

#let question(number, body, may-be-tall, needs-room) = context whole(
  numbered(number, body),
  may-be-tall,
  inset: (left: hang, bottom: if not needs-room { 0mm } else if page.columns > 1 { 7mm } else { 20mm }),
  below: 2em,
)

#let subject(name, detail) = block(
  width: 100%,
  sticky: true,
  breakable: false,
  above: 1.8em,
  below: 1.2em,
  inset: 0.55em,
  fill: tint,
  stroke: (y: 0.8pt),
  align(center, { text(size: 1.15em, bold(name)); linebreak(); small(detail) }),
)

#let solved(number, body, may-be-tall, word, letter, answer) = whole(
  numbered(number, {
    body
    block(width: 100%, fill: tint, inset: 0.4em, {
      bold(word); h(0.8em)
      if letter != "" { mark(letter); h(0.4em) }
      answer
    })
  }),
  may-be-tall,
  inset: (left: hang),
  above: 2em,
)
#let step(number, body, may-be-tall) = if number == none {
  whole(body, may-be-tall, inset: (left: hang))
} else {
  whole({ place(dx: -indent - 0.4em * (number.len() - 2), number); body }, may-be-tall, inset: (left: hang + indent))
}
#let aside(words) = block(sticky: true, above: 0.9em, inset: (left: hang), small(words))
#let explained(letter, option, feedback, may-be-tall) = whole(
  { block({ lead(letter); option }); feedback },
  may-be-tall,
  above: 0.8em,
  inset: (left: hang + indent),
)

// Sheets

#let footer(stamp) = context {
  small(grid(columns: (1fr, auto, 1fr), stamp, counter(page).display(), none))
}
#let column-rule = place(top + center, dy: 15mm, line(angle: 90deg, length: 100% - 33mm, stroke: 0.4pt))
#let across(body) = place(top, scope: "parent", float: true, clearance: 5mm, block(
  width: 100%,
  fill: white,
  outset: (top: 1mm, bottom: 3mm),
  body,
))
#let heading(title, stamp) = block(stroke: (bottom: 1pt), inset: (bottom: 0.6em), grid(
  columns: (1fr, auto),
  column-gutter: 1em,
  align: bottom,
  text(size: 14pt, bold(title)),
  small(stamp),
))
#let masthead(title, boxes) = {
  block(width: 100%, below: 4mm, align(center, text(size: 18pt, bold(title))))
  table(
    columns: (auto, 1fr, auto, 16mm, auto, 26mm),
    inset: (x: 3mm, y: 2.8mm),
    stroke: 0.6pt,
    fill: (x, _) => if calc.even(x) { tint },
    ..boxes.enumerate().map(((i, cell)) => if calc.even(i) { sans(cell) } else { bold(cell) }),
  )
}

// A student's pages: numbered from 1, and even in number, so that the next start a fresh sheet.
#let handout(stamp, body, ..style) = {
  page(footer: footer(stamp), ..style, { counter(page).update(1); body })
  pagebreak(to: "odd", weak: true)
}

#let worksheet(title, stamp, blanks, body) = page(footer: footer(stamp), margin: (x: 18mm), {
  counter(page).update(1)
  heading(title, stamp)
  block(above: 1.6em, below: 2em, for word in blanks { word; " "; blank(13em); h(2em) })
  body
})

#let exam(title, stamp, boxes, rules-title, rules, body, end) = handout(stamp, columns: 2, background: column-rule, {
  set text(size: if korean { 9.3pt } else { 9.4pt })
  across({
    masthead(title, boxes)
    block(width: 100%, above: 3mm, inset: 2.5mm, stroke: (top: 0.4pt, bottom: 1.2pt), {
      par(bold(rules-title))
      list(..rules)
    })
  })
  body
  align(center, bold(end))
})

#let answer-column(words, rows) = if rows.len() > 0 {
  table(
    columns: (10mm, 1fr),
    rows: (7mm, 7.9mm),
    inset: 0pt,
    fill: (x, y) => if x == 0 or y == 0 { tint },
    stroke: (_, y) => (x: 0.6pt, top: if calc.rem(y, 5) == 1 or y == 0 { 0.6pt } else { 0.3pt + rule }, bottom: 0.6pt),
    ..words.map(small),
    ..for (number, bubbles, unit) in rows {
      (sans(number), if bubbles == "" {
        grid(columns: (1fr, auto), inset: (x: 1mm), rect(width: 100%, height: 6.2mm, stroke: 0.45pt), unit)
      } else {
        grid(columns: (1fr,) * bubbles.len(), ..bubbles.clusters().map(one => bubble(one, 4.8mm)))
      })
    },
  )
}

#let answer-sheet(title, stamp, boxes, note, words, pages) = handout(stamp, for (i, page) in pages.enumerate() {
  if i > 0 { pagebreak() }
  masthead(title, boxes)
  block(above: 3mm, below: 3mm, text(size: 9pt, note))
  grid(columns: (1fr,) * page.len(), column-gutter: 4mm, ..page.map(rows => answer-column(words, rows)))
})

#let key(title, stamp, size, row, bands) = page(margin: (x: 13mm, y: 12mm), {
  heading(title, stamp)
  set text(font: "Noto Sans KR", size: size)
  for (widths, cells) in bands {
    block(spacing: row * 0.8, table(
      columns: widths,
      rows: row,
      inset: 0pt,
      align: (x, _) => horizon + if x == 0 { left } else { center },
      fill: (_, y) => if y == 0 { luma(215) } else if calc.even(y) { luma(243) },
      stroke: (x, _) => (y: 0.3pt + rule, right: 0.6pt, left: if x == 0 or calc.rem(x, 5) == 1 { 0.6pt } else { 0.3pt + rule }),
      ..cells.enumerate().map(((i, cell)) => if calc.rem(i, widths.len()) == 0 { h(0.25em); cell } else { cell }),
    ))
  }
})

#let solutions(title, stamp, answers, body) = page(footer: footer(stamp), columns: 2, background: column-rule, {
  set text(size: 8.7pt)
  counter(page).update(1)
  let rows = answers.chunks(10).map(row => {
    let rest = (none,) * (calc.min(10, answers.len()) - row.len())
    row.map(pair => pair.first()) + rest + row.map(pair => pair.last()) + rest
  })
  let summary = table(
    columns: (10%,) * calc.min(10, answers.len()),
    fill: (_, y) => if calc.even(y) { tint },
    ..rows.join(),
  )
  across({ heading(title, stamp); summary })
  body
})
