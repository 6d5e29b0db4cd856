import type { Usage } from './adapter.ts';
import { unverified, type Ending, type Failure } from './model.ts';

/** Why a run is blind if it reached a service that none of its own children can be. */
export const USES_SERVICE = 'uses an outside service';

const UNREACHABLE =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|fetch failed|Connection ?Refused|Connection to \S+ refused|Can't (reach|connect to)|Name or service not known/i;
/** PostgreSQL, MySQL, SQL Server, Redis, MongoDB, RabbitMQ, Kafka, Elasticsearch and memcached. */
const SERVICE_PORT = /(:|port )(5432|3306|1433|6379|27017|5672|9092|9200|11211)\b/;

/** Takes out the failures that come from a service being down, which no edit can mend. */
export function withoutOutages(ending: Ending, { blind }: Usage): Ending {
  const isOutage = ({ message }: Failure): boolean =>
    UNREACHABLE.test(message) && (blind === USES_SERVICE || SERVICE_PORT.test(message));
  const outage = ending.failures.find(isOutage);
  if (ending.status !== 'failed' || !outage) return ending;
  const failures = ending.failures.filter((failure) => !isOutage(failure));
  if (failures.length > 0) return { ...ending, failures };
  const cause = outage.message.split('\n').find((line) => UNREACHABLE.test(line)) ?? '';
  return unverified(`a service that it needs does not answer (${cause.trim()})`, ending.output);
}
