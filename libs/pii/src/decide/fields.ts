import { fieldRuleOf, type FieldRule, type Policy } from '@blotter/policy';
import { cueOf } from '../labels/headings';
import type { FieldPath, Finding } from '../scanner-types';
import { fhirElementOf } from '../structure/fhir';
import { findingsInFhir } from './fhir-findings';

/** Picks fields by a heading, key or element, or by a JSON Pointer in which `*` is any step. */
interface Selector {
  name: string;
  key: string;
  steps?: string[];
}

type Rule = Selector & FieldRule;

/** `First Name` is `first_name`, as people save files. */
const keyOf = (name: string) => name.toLowerCase().replace(/[\s_-]+/g, '');

function selectorOf(name: string): Selector {
  const steps = name.startsWith('/') ? name.split('/').slice(1) : undefined;
  return { name, key: keyOf(name), steps: steps?.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~')) };
}

function selects({ key, steps }: Selector, field: FieldPath): boolean {
  if (!steps) {
    const isNamed = (name: unknown) => typeof name === 'string' && keyOf(name) === key;
    return isNamed(field.step) || isNamed(field.context) || !!field.contexts?.some(isNamed);
  }
  let node: FieldPath | undefined = field;
  for (let at = steps.length - 1; at >= 0; at--, node = node.parent) {
    if (node?.step === undefined || (steps[at] !== '*' && steps[at] !== String(node.step))) return false;
  }
  return node?.step === undefined;
}

/** A policy's `fields` and `subject`, and the elements that FHIR fixes, for one task. */
export class Fields {
  private readonly rules: Rule[];
  private readonly subject?: Selector;
  private readonly matched = new Set<string>();
  /** By row or object. */
  private readonly subjects = new WeakMap<FieldPath, string>();

  constructor(private readonly policy: Policy) {
    const { fields = {}, subject } = policy;
    this.rules = Object.entries(fields).map(([name, rule]) => ({
      ...selectorOf(name),
      ...fieldRuleOf(rule),
    }));
    this.subject = subject === undefined ? undefined : selectorOf(subject);
  }

  /** The names in the policy that no field has had so far. */
  unmatched(): string[] {
    const names = [...this.rules, ...(this.subject ? [this.subject] : [])].map(({ name }) => name);
    return [...new Set(names)].filter((name) => !this.matched.has(name));
  }

  /** The rule for a field, or else for the nearest one that holds it. A pointer says more than a name. */
  ruleAt(field: FieldPath | undefined): Rule | undefined {
    for (let node = field; node && this.rules.length > 0; node = node.parent) {
      const rules = this.rules.filter((each) => selects(each, node));
      for (const { name } of rules) this.matched.add(name);
      if (rules.length > 0) return rules.find(({ steps }) => steps) ?? rules[0];
    }
    return undefined;
  }

  isKept(field: FieldPath | undefined, text: string): boolean {
    const rule = this.ruleAt(field);
    return rule ? rule.action === 'keep' : fhirElementOf(field, text) === 'vocabulary';
  }

  /** Takes note of a value, in case it says whose record this is. */
  see(field: FieldPath | undefined, text: string): void {
    const { subject } = this;
    for (let node = field; subject && node; node = node.parent) {
      if (!selects(subject, node)) continue;
      this.matched.add(subject.name);
      // A pointer's record is what its last `*` stands for.
      let record = node.parent;
      const lastStar = subject.steps?.lastIndexOf('*') ?? -1;
      for (let at = (subject.steps?.length ?? 0) - 2; lastStar >= 0 && at > lastStar; at--) record = record?.parent;
      // `Patient/7` and `urn:uuid:7` refer to `7`.
      if (record && !this.subjects.has(record))
        this.subjects.set(record, text.trim().replace(/^(?:urn:uuid:|[A-Z]\w+\/)/, ''));
      return;
    }
  }

  /** Whether a field's record may yet turn out to have a subject. */
  awaitsSubject(field: FieldPath | undefined): boolean {
    return !!this.subject && !!field && this.subjectOf(field) === undefined;
  }

  /** What becomes of a field's findings: a rule takes the whole value, and each is told its subject. */
  apply(field: FieldPath | undefined, text: string, findings: Finding[]): Finding[] {
    const rule = this.ruleAt(field);
    if (rule?.action === 'keep') return [];
    const element = rule ? undefined : fhirElementOf(field, text);
    const found = element ? findingsInFhir(element, text, findings, this.policy) : findings;
    const ruled = rule && text.trim() ? [wholeValue(rule, field!, text, findings)] : found;
    const subject = this.subject && this.subjectOf(field);
    return subject === undefined ? ruled : ruled.map((finding) => ({ ...finding, subject }));
  }

  private subjectOf(field: FieldPath | undefined): string | undefined {
    for (let node = field; node; node = node.parent) if (this.subjects.has(node)) return this.subjects.get(node);
    return undefined;
  }
}

function wholeValue({ type, action }: Rule, field: FieldPath, text: string, findings: Finding[]): Finding {
  const start = text.length - text.trimStart().length;
  const end = text.trimEnd().length;
  const found = findings.find((finding) => finding.start <= start && finding.end >= end)?.type;
  const labelled = cueOf(field.context ?? field.contexts?.[0] ?? String(field.step))?.label?.type;
  return { type: type ?? found ?? labelled ?? 'CUSTOM', start, end, score: 1, reason: 'policy.fields', action };
}
