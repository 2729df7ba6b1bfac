// Words that look like names to the model, or stand where a label promises one. None is also a common name.
import { wordSet } from './text/tokens';

const SHORTHAND =
  wordSet(`abd abg afib amio bipap bp bs cabg ccu chf copd cpap csru cta cv cvp cvvh cxr cyu dispo dnr dopa ecg ekg endo ett
  ffp gi gtt gu hct heent heme hgb hpi htn hx iabp icu ivf labs ls lytes micu mri mrsa mso4 neuro ngt nicu npo nsr ntg ogt onc
  oob ortho pacu pcp peds perrl picc plt pmh prbc prn pt pts pulm pvcs rehab repleted resp riss sbp sicu simv snf sxn tmax tpn uop vitals vss wbc
  acinetobacter aureus enterobacter enterococcus klebsiella pseudomonas serratia staph strep`);
const DRUGS =
  wordSet(`ambien ancef ativan augmentin bactrim benadryl cardizem ceftaz cipro colace coreg coumadin decadron dilantin
  dilaudid diprivan eliquis fentanyl flagyl flomax haldol heparin humalog imdur insulin keflex keppra lantus lasix levaquin
  levo levophed lipitor lopressor lovenox metformin morphine motrin narcan neurontin nexium nipride norvasc pepcid percocet
  plavix prednisone propofol protonix prozac reglan seroquel solumedrol synthroid toprol tylenol valium vanc vanco versed
  vicodin warfarin xanax xarelto zantac zocor zofran zoloft zosyn`);
const RELATIVES = 'mother father mom mum dad wife husband spouse daughter dtr grandson granddaughter niece nephew';
/** The headings of neighbouring columns, and what forms say in place of a name. */
const FORM_WORDS = `dept department division role title position status salary amount total qty quantity date type category
  description notes comments gender male female name email id active inactive pending deceased retired unemployed self self-employed stable`;

const FILLERS = wordSet(`${RELATIVES} ${FORM_WORDS}`);
/** The stems that the generic names of drugs share. */
const DRUG_STEM =
  /^cef[a-z]{2,}(?:ime|one|in)$|^[a-z]{2,}(?:azole|azepam|cillin|m[iy]cin|cycline|floxacin|statin|sartan|dipine|olol|[aeio]pril|[iu]mab|tinib|oxetine|oxaparin|codone|semide|thiazide|tidine)$/;

export const isDrug = (word: string): boolean => DRUGS.has(word.toLowerCase()) || DRUG_STEM.test(word.toLowerCase());

/** Written as a name is, a short one may be a name: `Gu`, `Abd`. */
export const isShorthand = (word: string): boolean =>
  SHORTHAND.has(word.toLowerCase()) && !/^[A-Z][a-z]{1,2}$/.test(word);

/** These may be part of a name, as in `Mother Teresa` and `State Department`, but are never all of one. */
export const isFiller = (value: string): boolean => FILLERS.has(value.toLowerCase());

/** Listed with what follows, since `Ana's disease` and a Mr Hickman are people. */
const EPONYM = new RegExp(
  `^(?:${`addison alzheimer apgar babinski barrett bell braden crohn cushing doppler foley glasgow graves hashimoto hickman hodgkin
  holter huntington jackson-pratt kaposi lyme meniere murphy parkinson raynaud romberg swan-ganz tanner trendelenburg whipple`
    .split(/\s+/)
    .join('|')})(?:'s?)? ` +
    '(?:disease|syndrome|palsy|lymphoma|sarcoma|dementia|o?esophagus|sign|score|scale|coma|stage|position|procedure|monitor|cath(?:eter)?|drain(?:ing)?)\\b',
  'i',
);

export const beginsEponym = (text: string, start: number): boolean => EPONYM.test(text.slice(start, start + 32));
