/** Radicals that Unicode does not normalize to the character that they look like, each followed by that character. */
const PAIRS =
  '⺟母⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻲亀⻳龟⼾户';

/** A font draws 山 and the radical ⼭ with one glyph, and browsers' PDFs say that it is the radical. */
export function withoutRadicals(text: string): string {
  return text.replace(/[\u2e80-\u2fd5]/g, (radical) =>
    PAIRS.includes(radical) ? PAIRS[PAIRS.indexOf(radical) + 1]! : radical.normalize('NFKC'),
  );
}
