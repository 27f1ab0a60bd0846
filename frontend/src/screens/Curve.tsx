import type { Point } from "../api/types";
import { percent } from "../parts/wording";

const [WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN] = [560, 220, 48, 28, 12];

/** The error on held-out lines over the course of a training. */
export function Curve({ points, before }: { points: number[][]; before?: number | null }) {
  const errors = (points as Point[]).map(([, error]) => error);
  const highest = Math.max(0.005, before ?? 0, ...errors);
  const step = [0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25].find((own) => 4 * own >= highest) ?? highest / 4;
  const x = (done: number) => LEFT + done * (WIDTH - LEFT - MARGIN);
  const y = (error: number) => HEIGHT - BOTTOM - (error / (4 * step)) * (HEIGHT - BOTTOM - MARGIN);
  const label = `Error on held-out lines during training: ${errors.map((error) => percent(error, 2)).join(", ") || "none yet"}`;
  return (
    <svg className="curve" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={label}>
      {[0, 1, 2, 3, 4].map((tick) => (
        <g key={tick}>
          <line x1={LEFT} x2={x(1)} y1={y(tick * step)} y2={y(tick * step)} />
          <text x={LEFT - 6} y={y(tick * step) + 4} textAnchor="end">
            {Number((100 * tick * step).toFixed(2))}%
          </text>
        </g>
      ))}
      <text x={LEFT} y={HEIGHT - 8}>
        Start
      </text>
      <text x={x(1)} y={HEIGHT - 8} textAnchor="end">
        End of training
      </text>
      {before != null && (
        <g className="before">
          <line x1={LEFT} x2={x(1)} y1={y(before)} y2={y(before)} />
          <text x={x(1)} y={y(before) - 5} textAnchor="end">
            before
          </text>
        </g>
      )}
      <polyline points={(points as Point[]).map(([done, error]) => `${x(done)},${y(error)}`).join(" ")} />
      {(points as Point[]).map(([done, error]) => (
        <circle key={done} cx={x(done)} cy={y(error)} r={3} />
      ))}
    </svg>
  );
}
