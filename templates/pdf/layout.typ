// The layout of every PDF. The writer sets `lang`, `paper` and `page-of` above it, and calls `sheet`
// from another file. It knows the widths of these columns: see WIDTHS in writers/printing/fitting.py.

#let korean = lang == "ko"
#let (soft, rule, tint) = (luma(70), luma(150), luma(236))
#let indent = 1.6em
#let hang = 2em
#let (side, above, below, gutter, clearance) = (14mm, 15mm, 18mm, 8mm, 5mm)

#let styled(body) = {
  set page(paper: paper, margin: (x: side, top: above, bottom: below))
  set columns(gutter: gutter)
  set text(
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
  set par(leading: if korean { 0.5em } else { 0.32em }, spacing: 0.6em, linebreaks: "simple")
  set table(stroke: 0.4pt + soft, align: center + horizon, inset: (x: 0.2em, y: 0.28em))
  show math.equation: set text(font: ("New Computer Modern Math", "Noto Serif KR"))
  show math.equation.where(block: true): set align(left)
  body
}

// Text

#let sans = text.with(font: ("Noto Sans KR", "New Computer Modern Math"))
// Not \p{Hangul}, which takes as long to compile as a page does to set.
#let hangul = regex("[\u{1100}-\u{11ff}\u{3131}-\u{318e}\u{ac00}-\u{d7a3}]")
// The Korean fonts have no bold, so their letters are outlined.
#let bold(words) = if korean or type(words) == str and words.contains(hangul) {
  sans(stroke: 0.028em, words)
} else { text(weight: "bold", words) }
#let stress(words) = underline(offset: 0.24em, stroke: 0.06em, evade: false, bold(words))
#let emph(words) = if korean { sans(words) } else { std.emph(words) }
#let small(words) = sans(size: 8pt, fill: soft, words)
// A formula in a line, with all the height that it needs.
#let large(formula) = text(top-edge: "bounds", bottom-edge: "bounds", formula)
#let boxed(body) = box(stroke: 0.4pt, inset: 0.2em, baseline: 0.2em, body)

// An option's mark: A to E become Ⓐ to Ⓔ.
#let mark(letter) = if letter == "" { "•" } else if korean { letter } else {
  sans(str.from-unicode(letter.to-unicode() + 0x2475))
}

// Blocks

// Not `par`, which Typst would set anew wherever it recurs.
#let paragraph(words) = block(words)

// Shrinks what is too wide to break.
#let fit(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else {
    scale(room.width / width * 100%, reflow: true, box(width: width, body))
  }
})

#let column-width() = (page.width - 2 * side - gutter * (page.columns - 1)) / page.columns

// Keeps `body` in one column, unless it is taller than any column.
#let whole(body, may-be-tall, ..style) = if may-be-tall {
  context {
    let height = measure(block(..style, width: column-width(), body)).height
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
#let cell-height = 1.56em
#let cell(width, is-head, body) = box(
  width: width,
  height: cell-height,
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
  height: rows.len() * cell-height,
  breakable: false,
  spacing: 0.7em,
  for (y, row) in rows.enumerate() {
    simple-row(widths, if y < head-rows { row.len() } else { head-columns }, row)
  },
)

// Korean letters in fixed-width type take two cells each.
#let wide(letters) = for letter in letters.clusters() { box(width: 1.204em, align(center, letter)) }
// The writer has chosen the size and the squeeze at which the longest line fits.
#let preformatted(size, squeeze, lines) = block(width: 100%, above: 0.8em, below: 0.8em, stroke: 0.4pt + rule, inset: 0.5em, {
  set text(font: ("DejaVu Sans Mono", "Noto Sans KR", "New Computer Modern Math"), size: size, overhang: false)
  for words in lines {
    block(height: 1.25em, spacing: 0pt, place(horizon, scale(x: squeeze, origin: left, box(width: 100em, words))))
  }
})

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

#let captioned(title, body) = block(above: 0.9em, below: 0.8em, {
  block(sticky: true, below: 0.45em, sans(size: 0.92em, title))
  body
})

#let statement(label, words) = block(inset: (left: indent), { h(-indent); box(width: indent, label); words })

// A figure is 320 pixels wide. Each label is aligned within that width, and then moved into place.
#let pixel = 21em / 320
// As in an SVG, there is no language that would give Korean text wider spaces.
#let figure-text(fill, size, words) = sans(
  size: size * pixel, fill: rgb(fill), lang: "en", top-edge: 0pt, bottom-edge: 0pt, overhang: false, words,
)
#let drawing(svg, labels) = block(width: 320 * pixel, breakable: false, {
  image(bytes(svg), format: "svg", width: 320 * pixel)
  for (x, y, side, ..look) in labels {
    let edge = if side == left { 0 } else if side == center { 160 } else { 320 }
    place(top + side, dx: (x - edge) * pixel, dy: y * pixel, figure-text(..look))
  }
})
#let thumbnail(width, body) = box(width: width, baseline: 100% - 0.8em, fit(body))
#let picture(name) = block(layout(room => {
  let size = measure(image(name))
  image(name, width: size.width * calc.min(1, room.width / size.width, 80mm / size.height))
}))

// Where a student answers

#let tick = box(width: 1.3em, box(width: 0.85em, height: 0.85em, baseline: 0.12em, stroke: 0.5pt))
// Options side by side have one line each. As boxes, they are set in half the time of a grid.
#let options(across, ticks, items) = block(above: 0.8em, {
  let marked((letter, words)) = { if ticks { tick }; box(width: indent, mark(letter)); words }
  let margin = indent + if ticks { 1.3em } else { 0em }
  for row in items.chunks(across) {
    if across == 1 { block(inset: (left: margin), h(-margin) + marked(..row)) } else {
      let height = if row.all(item => type(item.last()) == str) { 1em } else { auto }
      block(height: height, for item in row { box(width: 99.9% / across, marked(item)) })
    }
  }
})
#let blank(width) = box(width: width, stroke: (bottom: 0.5pt), outset: (bottom: 0.2em))
#let answer-line(word, unit) = block(above: 1.3em, par({ word; " "; blank(9em); " "; unit }))
#let number-boxes(width, heads, unit) = block(above: 0.9em, par(for head in heads {
  box(table(columns: width, rows: (auto, 2.3em), fill: tint, head, table.cell(fill: none, align: right + horizon, unit)))
  sym.zws
}))
#let ruled(count) = block(above: 0.3em, for _ in range(count) {
  block(width: 100%, height: 2.3em, spacing: 0pt, stroke: (bottom: 0.4pt + soft))
})

// Questions and solutions

#let gap(is-part) = if is-part { 1em } else { 1.8em }
#let numbered(number, body) = {
  place(dx: -hang - 0.5em * calc.max(number.len() - 3, 0), bold(number))
  body
}
#let asked(number, body, room, is-part, keep) = block(
  width: 100%,
  above: if is-part { gap(true) } else { 1.3em },
  below: 0pt,
  sticky: keep,
  inset: (left: if number == "" { 0pt } else { hang }, bottom: room / 3.5mm * 1em),
  numbered(number, if body == "" { sym.zws } else { body }),
)
#let closing(words) = block(width: 100%, above: 1.2em, align(center, bold(words)))

#let subject(name, detail) = block(
  width: 100%,
  sticky: true,
  breakable: false,
  above: 1.8em,
  below: 0pt,
  inset: 0.55em,
  fill: tint,
  stroke: (y: 0.8pt),
  align(center, { text(size: 1.15em, bold(name)); linebreak(); small(detail) }),
)

#let solved(number, body, may-be-tall, is-part) = whole(
  numbered(number, body),
  may-be-tall,
  inset: (left: hang),
  above: gap(is-part),
)
#let answer-bar(word, choices) = block(width: 100%, fill: tint, inset: 0.4em, {
  bold(word)
  for (letter, words) in choices {
    h(0.8em, weak: true)
    if letter != "" { mark(letter); h(0.4em) }
    words
    if choices.len() > 1 { parbreak() }
  }
})
#let step(number, body, may-be-tall) = if number == none {
  whole(body, may-be-tall, inset: (left: hang))
} else {
  whole({ place(dx: -indent - 0.4em * (number.len() - 2), number); body }, may-be-tall, inset: (left: hang + indent))
}
#let aside(words) = block(sticky: true, above: 0.9em, inset: (left: hang), small(words))
#let explained(letter, option, feedback, may-be-tall) = whole(
  { block({ h(-indent); box(width: indent, mark(letter)); option }); feedback },
  may-be-tall,
  above: 0.8em,
  inset: (left: hang + indent),
)

// Answer sheets and keys

// The reader of scans expects these strokes, and letters that are lighter than a mark.
#let layer(shapes) = place(block(width: 100%, height: 100%, shapes))
#let frame(x, y, width, height, is-tinted) = place(dx: x, dy: y, rect(
  width: width, height: height, stroke: 0.25mm, fill: if is-tinted { tint },
))
#let label-at(x, y, size, side, style, words) = place(
  dx: x - if side == center { 100mm } else if side == right { 200mm } else { 0mm },
  dy: y,
  box(width: 200mm, align(side, sans(
    size: size, top-edge: 0pt, bottom-edge: 0pt, overhang: false,
    fill: if style == "soft" { soft } else { black },
    stroke: if style == "bold" { 0.028em },
    words,
  ))),
)
#let bubble-row(size, pitch, is-round, letters) = block(width: 100%, height: size, {
  for (i, letter) in letters.clusters().enumerate() {
    let inside = sans(size: 2.5mm, fill: luma(110), top-edge: "cap-height", bottom-edge: 0pt, letter)
    place(dx: i * pitch, box(
      width: size, height: size, radius: if is-round { 50% } else { 0pt }, stroke: 0.25mm,
      align(center + horizon, inside),
    ))
  }
})
#let bubbles(x, y, size, pitch, is-round, letters) = place(
  dx: x - size / 2, dy: y - size / 2, bubble-row(size, pitch, is-round, letters),
)
#let qr-code(x, y, size, modules, path) = place(dx: x, dy: y, image(format: "svg", width: size, bytes(
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " + modules + " " + modules + "'><path d='" + path + "'/></svg>",
)))
#let drawn-sheet(width, height, pages) = {
  for shapes in pages {
    page(margin: 0pt, place(center + horizon, block(width: width, height: height, align(top + left, shapes))))
  }
  pagebreak(to: "odd", weak: true)
}

#let key-band(size, row, widths, cells) = text(font: "Noto Sans KR", size: size, block(spacing: row * 0.8, table(
  columns: widths,
  rows: row,
  inset: 0pt,
  align: (x, _) => horizon + if x == 0 { left } else { center },
  fill: (_, y) => if y == 0 { luma(215) } else if calc.even(y) { luma(243) },
  stroke: (x, _) => (y: 0.3pt + rule, right: 0.6pt, left: if x == 0 or calc.rem(x, 5) == 1 { 0.6pt } else { 0.3pt + rule }),
  ..cells.enumerate().map(((i, cell)) => if calc.rem(i, widths.len()) == 0 { h(0.25em); cell } else { cell }),
)))

// The head of a sheet

#let heading(title, stamp, details) = block(stroke: (bottom: 1pt), inset: (bottom: 0.6em), {
  grid(columns: (1fr, auto), column-gutter: 1em, align: bottom, text(size: 14pt, bold(title)), small(stamp))
  if details != "" { block(details) }
})
#let masthead(title, details, boxes) = {
  block(width: 100%, below: 4mm, align(center, {
    text(size: 18pt, bold(title))
    if details != "" { block(above: 2.5mm, details) }
  }))
  table(
    columns: (auto, 1fr, auto, 16mm, auto, 26mm),
    inset: (x: 3mm, y: 2.8mm),
    stroke: 0.6pt,
    fill: (x, _) => if calc.even(x) { tint },
    ..boxes.enumerate().map(((i, cell)) => if calc.even(i) { sans(cell) } else { bold(cell) }),
  )
}
#let name-line(words) = block(above: 1.8em, below: 1.2em, for word in words { word; " "; blank(15em); h(2em) })
#let instructions(title, rules) = block(width: 100%, above: 3mm, inset: 2.5mm, stroke: (top: 0.4pt, bottom: 1.2pt), {
  par(bold(title))
  list(..rules)
})
#let note(words) = block(spacing: 3mm, text(size: 9pt, words))
#let answer-table(across, answers) = {
  let count = calc.min(across, answers.len())
  let rows = answers.chunks(across).map(row => {
    let rest = (none,) * (count - row.len())
    row.map(pair => pair.first()) + rest + row.map(pair => pair.last()) + rest
  })
  table(columns: (100% / across,) * count, fill: (_, y) => if calc.even(y) { tint }, ..rows.join())
}

// Sheets

// For measuring, which need not set what is inside a block of known height.
#let hollow(body) = {
  show block: it => if it.height == auto or it.body == none { it } else {
    block(height: it.height, above: it.above, below: it.below)
  }
  body
}

// Sets groups of questions, each whole in a column. Where that saves a page, the gaps between them
// are smaller, and then the type too.
#let questions(head, groups) = context {
  let tall = page.height - above - below
  let taken = measure(head, width: page.width - 2 * side).height + clearance
  let heights = groups.map(((body, _)) => measure(hollow(body), width: column-width()).height)
  let may-break(height) = height > tall - taken
  let pages(size, tight) = {
    let (column, y) = (0, 0pt)
    let room(column) = if column < page.columns { tall - taken } else { tall }
    for (height, (_, is-part)) in heights.zip(groups) {
      if y > 0pt { y += size * gap(tight or is-part).to-absolute() }
      y += size * height
      while y > room(column) {
        y = if may-break(height) { y - room(column) } else { size * height }
        column += 1
      }
    }
    calc.quo(column, page.columns) + 1
  }
  let usual = pages(1, false)
  let saving = (1, 0.96, 0.92).find(size => pages(size, true) < usual)
  set text(size: saving * 1em) if saving != none
  for (height, (body, is-part)) in heights.zip(groups) {
    block(width: 100%, above: gap(saving != none or is-part), below: 0pt, breakable: may-break(height), body)
  }
}

// It looks up the sheet that the page is in. Typst reuses a layout only under the very same styles,
// and the footer is one of them: if each sheet had its own, the versions could share no work.
#let footer = context {
  let number = here().page()
  for (start, end) in query(<sheet-start>).zip(query(<sheet-end>)) {
    let (first, last) = (start.location().page(), end.location().page())
    if first <= number and number <= last {
      place(small(start.value))
      place(center, small(str(number - first + 1) + page-of + str(last - first + 1)))
    }
  }
}

#let sheet(kind, columns, own-paper, stamp, head, body) = {
  let divider = place(top + center, dy: above, line(angle: 90deg, length: 100% - above - below, stroke: 0.4pt))
  page(footer: footer, columns: columns, background: if columns > 1 { divider }, {
    set text(size: if columns == 1 { 10.5pt } else if kind == "solutions" { 8.7pt } else { 9.4pt })
    let head = [#metadata(stamp)<sheet-start>] + head
    if columns == 1 { block(width: 100%, below: clearance, head) } else {
      let covering = block(width: 100%, fill: white, outset: (top: 1mm, bottom: 3mm), head)
      place(top, scope: "parent", float: true, clearance: clearance, covering)
    }
    if kind == "questions" { questions(head, body) } else { body }
    [#metadata(none)<sheet-end>]
  })
  if own-paper { pagebreak(to: "odd", weak: true) }
}
