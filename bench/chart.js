const WIDTH = 760;
const BARS_START = 210;
const LONGEST_BAR = 470;
const LINE = 18;
const TOP = 48;

/** An SVG of each tool's throughput on each workload. The first tool stands out. */
export function chartOf({ labels, results }) {
  const groups = results.map(({ name, medians, size }) => ({
    name,
    bars: medians.flatMap((seconds, index) =>
      seconds ? { label: labels[index], speed: size / seconds } : [],
    ),
  }));
  const fastest = Math.max(...groups.flatMap(({ bars }) => bars.map(({ speed }) => speed)));

  const shapes = [];
  let y = TOP;
  for (const { name, bars } of groups) {
    shapes.push(`<text x="16" y="${y + 12}" font-weight="bold">${name}</text>`);
    for (const { label, speed } of bars) {
      const length = Math.max(1, Math.round((speed / fastest) * LONGEST_BAR));
      shapes.push(
        `<text x="${BARS_START - 8}" y="${y + 12}" text-anchor="end">${label}</text>`,
        `<rect x="${BARS_START}" y="${y + 1}" width="${length}" height="14" fill="${label === labels[0] ? '#0969da' : '#afb8c1'}"/>`,
        `<text x="${BARS_START + length + 6}" y="${y + 12}">${Math.round(speed)}</text>`,
      );
      y += LINE;
    }
    y += LINE;
  }
  const title = 'Megabytes of input a second, from a file (longer is faster)';
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y}" width="${WIDTH}" font-family="sans-serif" font-size="12" fill="#1f2328">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-size="15">${title}</text>
${shapes.join('\n')}
</svg>
`;
}
