import { IsIn, IsInt, IsNumber, IsOptional, Matches, Max, Min, MinLength } from 'class-validator';
import envPaths from 'env-paths';

const KB = 1024;
const MB = 1024 * KB;

/** How each setting's text becomes its value. */
export const PARSERS = new Map<keyof Settings, (text: string) => unknown>();

function setting(parse: (text: string) => unknown, ...checks: PropertyDecorator[]): PropertyDecorator {
  return (target, name) => {
    PARSERS.set(name as keyof Settings, parse);
    for (const check of [IsOptional(), ...checks]) check(target, name);
  };
}

const Text = (...checks: PropertyDecorator[]) => setting(String, ...checks);
const List = (...checks: PropertyDecorator[]) =>
  setting((text) => text.split(',').flatMap((item) => item.trim() || []), ...checks);
const Count = (max = Number.MAX_SAFE_INTEGER) => setting(Number, IsInt(), Min(1), Max(max));
const Port = () => Count(65_535);
const Hours = () => setting(Number, IsNumber(), Min(0), Max(1_000_000));
const Seconds = (min: number) => setting(Number, IsNumber(), Min(min), Max(1_000_000));
const Url = (...schemes: string[]) =>
  Text(
    Matches(`^(${schemes.join('|')})://.`, '', { message: `$property must start with ${schemes.join(':// or ')}://` }),
  );

/** Each field is set by `BLOTTER_` and its name in capitals: `dataDir` by `BLOTTER_DATA_DIR`. */
export class Settings {
  @Text() host = '127.0.0.1';
  @Port() port = 8410;
  @Text(
    Matches(/^https?:\/\/[^/?#]+\/?$/, { message: '$property must start with http:// or https:// and have no path' }),
  )
  publicUrl!: string;
  @Port() grpcPort?: number;
  @Port() opsPort?: number;
  @Text(IsIn(['both', 'v1_only', 'v03_only'])) protocolMode: 'both' | 'v1_only' | 'v03_only' = 'both';

  @Text() dataDir = process.getuid?.() === 0 ? '/var/lib/blotter' : envPaths('blotter', { suffix: '' }).data;
  @Url('postgres', 'postgresql') databaseUrl?: string;
  @Url('redis', 'rediss') redisUrl?: string;
  @Url('s3', 'http', 'https') s3Url?: string;
  /** The first key wraps. The others only unwrap, during a rotation. */
  @List(MinLength(32, { each: true })) masterKey?: string[];
  @Text(MinLength(32), Matches(/^[!-~]+$/, { message: '$property must be ASCII without spaces' }))
  bootstrapKey?: string;

  @Hours() taskTtlHours = 72;
  @Hours() pauseTimeoutHours = 0;
  @Hours() delegationHours = 24;
  @Hours() webhookRetryHours = 24;
  @Seconds(0) maxWaitSeconds = 55;
  @Seconds(0) drainSeconds = 20;
  @Seconds(1) leaseSeconds = 10;
  @Seconds(0.1) fetchIdleSeconds = 60;
  @Seconds(0.1) fetchSeconds = 600;
  @Seconds(0.1) callWaitSeconds = 120;
  @Seconds(0.1) llmIdleSeconds = 600;
  @Count(10_000) concurrency?: number;
  @List(IsIn(['text', 'files'], { each: true })) queues = ['text', 'files'];
  @List() egressAllow: string[] = [];
  @List() egressOnly: string[] = [];
  @List(Matches(/^[\da-f.:]+(\/\d+)?$/i, { each: true, message: '$property must list IP addresses or CIDR ranges' }))
  trustedProxies: string[] = [];
  @List() skills: string[] = [];

  @Count(96 * MB) maxBodyBytes = 16 * MB;
  @Count() maxTextChars = 500_000;
  @Count(96 * MB) maxHandoffBodyBytes = 256 * KB;
  @Count() maxHandoffTextChars = 20_000;
  @Count(1024 * MB) maxFileBytes = 50 * MB;
  @Count() maxFiles = 25;
  @Count() maxParts = 1000;
  @Count() maxTaskMessages = 1000;
  // Twice this, as JSON, must fit in one string.
  @Count(96 * MB) maxTaskBytes = 48 * MB;
  @Count() maxHeldBytes = 48 * MB;
  @Count() maxTaskWebhooks = 10;
  @Count(500) maxJsonDepth = 64;
  @setting(Number, IsInt(), Min(0)) maxRedirects = 3;
  @setting(Number, IsInt(), Min(256 * MB)) maxFileMemoryBytes = 1024 * MB;
  @Count() maxRequestsPerSecond = 5000;
  @Count() maxQueuedTasks = 100_000;
  @Count() maxLlmCalls = 2000;
}
