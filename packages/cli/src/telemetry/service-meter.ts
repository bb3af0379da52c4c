import type { Meter } from "@opentelemetry/api";

/** How many values the label `service` may have. */
export const MAX_SERVICES = 50;

/** A meter whose counters and histograms add the label `service`, and record in `meter` and in all the `others`. */
export function serviceMeter(service: string, meter: Meter, ...others: Meter[]): Meter {
  const meters = [meter, ...others];
  const labelled: Pick<Meter, "createCounter" | "createHistogram"> = {
    createCounter(name, options) {
      const counters = meters.map((each) => each.createCounter(name, options));
      return {
        add(value, labels) {
          for (const counter of counters) counter.add(value, { ...labels, service });
        },
      };
    },
    createHistogram(name, options) {
      const histograms = meters.map((each) => each.createHistogram(name, options));
      return {
        record(value, labels) {
          for (const histogram of histograms) histogram.record(value, { ...labels, service });
        },
      };
    },
  };
  return Object.assign(Object.create(meter) as Meter, labelled);
}
