// An audit sink that sends each record to an OpenTelemetry collector. See docs/audit.md#central-audit.
import { type AuditRecord, type AuditSink, ToolError } from "@coding-agent/tools";
import { type LogRecord, SeverityNumber } from "@opentelemetry/api";
import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { BatchLogRecordProcessor, LoggerProvider, type LogRecordExporter } from "@opentelemetry/sdk-logs";

export interface CollectorOptions {
  /** The OTLP/HTTP endpoint, such as https://collector.example.com/v1/logs. */
  url: string;
  headers?: Record<string, string>;
  /** What a change, command or fetch does when the collector has not taken its record. Reads never wait. */
  whenDown?: "refuse" | "continue";
  /** For one batch, retries included. */
  timeoutMs?: number;
  /** Told of each batch that was given up on. */
  onLost?(records: number): void;
}

const BATCH_DELAY_MS = 20;
/** The result code of an export that the collector took. */
const SUCCESS = 0;

export function collectorSink(options: CollectorOptions): AuditSink {
  const { url, headers, whenDown = "refuse", timeoutMs = 10_000, onLost = warnOfLoss } = options;
  // The logs API never says whether a record arrived. Only the exporter knows, so it tells whoever waits on that body.
  const waiting = new Map<unknown, (arrived: boolean) => void>();
  const otlp = new OTLPLogExporter({ url, headers, timeoutMillis: timeoutMs });
  const exporter: LogRecordExporter = {
    export: (logs, done) =>
      otlp.export(logs, (result) => {
        done(result);
        for (const { body } of logs) waiting.get(body)?.(result.code === SUCCESS);
        if (result.code !== SUCCESS) onLost(logs.length);
      }),
    forceFlush: () => otlp.forceFlush(),
    shutdown: () => otlp.shutdown(),
  };
  const processor = new BatchLogRecordProcessor({ exporter, scheduledDelayMillis: BATCH_DELAY_MS });
  const provider = new LoggerProvider({ processors: [processor] });
  const logger = provider.getLogger("@coding-agent/tools");

  function arrivalOf(body: unknown): Promise<boolean> {
    return new Promise((resolve) => {
      const settle = (arrived: boolean) => {
        waiting.delete(body);
        clearTimeout(deadline);
        resolve(arrived);
      };
      // Time for the batch under way and then this one. A full queue drops a record without a word.
      const deadline = setTimeout(settle, 2 * timeoutMs + BATCH_DELAY_MS, false);
      waiting.set(body, settle);
    });
  }

  return {
    async write(record, { durable }) {
      const log = toLogRecord(record);
      const arrival = durable && whenDown !== "continue" ? arrivalOf(log.body) : true;
      logger.emit(log);
      if (!(await arrival)) throw new ToolError("AUDIT_FAILED", "The audit collector did not take the record");
    },
    close: () => provider.shutdown(),
  };
}

/** The body is the line that the audit file holds, with every hash keyed. The attributes are for searching. */
function toLogRecord(record: AuditRecord): LogRecord {
  return {
    eventName: `agent.tool.${record.phase}`,
    timestamp: new Date(record.time),
    severityNumber: record.phase === "failed" ? SeverityNumber.WARN : SeverityNumber.INFO,
    body: JSON.stringify(record),
    attributes: {
      "agent.request.id": record.id,
      "agent.tool": record.tool ?? "",
      ...(record.phase === "failed" && { "error.type": record.error.code }),
    },
  };
}

function warnOfLoss(records: number): void {
  console.error(`${records} audit record(s) did not reach the collector.`);
}
