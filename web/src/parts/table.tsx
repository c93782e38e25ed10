import type { ComponentChildren, VNode } from 'preact';
import { Empty } from './layout';

interface Props<Row> {
  rows: Row[];
  /** Maps each column's heading to the function that renders its cells. */
  columns: Record<string, (row: Row) => ComponentChildren>;
  /** Needed if rows hold controls, which must stay with their row when the list changes. */
  keyOf?: (row: Row) => string;
  empty: ComponentChildren;
}

/** On a narrow screen each row becomes a block, whose cells are labelled by `data-label`. */
export function Table<Row>({ rows, columns, keyOf, empty }: Props<Row>): VNode {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <table>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf?.(row) ?? index}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-label={heading}>
                <div>{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
