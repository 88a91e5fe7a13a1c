//! English word lists that tell an instruction from a topic, and a job title from a subject.

use std::collections::HashSet;
use std::sync::LazyLock;

pub(super) use crate::words::is_among;

/// Verbs that seldom start a noun phrase.
const VERBS: &str = "accelerate accept achieve acknowledge act adapt add adhere adjust adopt advise \
    advocate aim align allow analyse analyze annotate anticipate apply approve ask assess assign \
    assist assume automate avoid be begin behave believe bring calculate calibrate categorize \
    celebrate choose cite clarify classify collaborate collect combine communicate compare compile \
    compose conduct configure confirm connect consider consolidate consult continue convert \
    coordinate correlate create critique curate decide declare decline decompose defer define \
    delegate delete deliver demonstrate deploy derive describe detect determine develop diagnose \
    discover discuss distill distinguish do drive educate eliminate embrace emphasise emphasize \
    employ empower enable encourage enforce engage enhance ensure escalate establish evaluate \
    examine execute expand explain explore expose extend extract facilitate favor favour fetch find \
    follow foster gather generate get give go greet grow harden help identify ignore illustrate \
    implement improve include incorporate inform inspect install integrate interpret introduce \
    investigate invent isolate iterate justify keep learn leave let leverage listen locate look \
    maintain make manage maximize meet mention migrate minimise minimize modernize modify navigate \
    observe obtain offer omit operate optimise optimize orchestrate organise organize oversee parse \
    perform persist pick prefer prepare present preserve prevent prioritise prioritize proceed \
    produce promote propose protect prove provide publish put quantify raise rebalance recognize \
    recommend reconcile reduce refactor refer refine reflect refuse reject rely remain remember \
    remove rename repeat replace reply reproduce require resolve respect respond restate retain \
    retrieve reuse reveal revise rewrite sanitize say see seek select send serve show simplify \
    solve speak specify stay steer streamline strengthen strive suggest summarise summarize \
    synthesize tailor take teach tell think transform translate treat troubleshoot try turn \
    uncover understand uphold use utilize validate verify visualize wait warn weigh admit bisect \
    brainstorm decode defend deduplicate devise earn elevate enrich equip impress inspire lay modernise \
    mitigate negotiate own personalize predict provision remediate restructure safeguard sell simulate \
    standardize supervise tighten unblock unify visualise win";

/// Verbs that are also nouns, and so may start a topic: "Write amplification", "Test coverage".
const NOUN_VERBS: &str = "address answer architect audit author balance base benchmark bootstrap \
    break build cache call capture catch challenge champion check clean close coach commit complete \
    cover craft cut debug default design document draft edit end estimate fail fix flag focus format \
    frame ground group guard guide handle highlight hunt label lead limit link list log map mark \
    master match measure mentor model monitor move name note open outline pair pause plan point \
    process profile push query question quote rank read record reference report request research \
    return review run save scaffold scale scan schedule score search secure separate set share ship \
    sort split spot start state stick stop store stress structure study support surface tag tap \
    test trace track triage trust tune update upgrade value watch work write";

/// Job words that lack a telltale ending such as -er, -or or -ist.
const JOBS: &str = "accountant advocate agent aide analyst architect assistant attendant author bard \
    bot captain champion chef chief clerk coach companion concierge consultant cook copilot counsel \
    critic deckhand detective droid engine executive expert generalist guard guide guru head host \
    judge lead liaison lookout master mechanic nurse pilot pro professional representative scout \
    scribe sensei sentinel sleuth steward subagent surgeon teammate wizard admin chairman fisherman \
    foreman superintendent watchman";

/// Words that end like a job title but are not jobs.
const NOT_JOBS: &str = "adapter after another answer anchor barrier behavior better blazor border \
    browser buffer career center chapter character checklist cluster color computer connector \
    consumer container counter cover customer cursor cyber deeper deliver discover disaster docker \
    either error ever exist factor faster filter flutter folder former further gather header higher \
    interior junior later layer ledger letter lower major matter member minor mirror never number \
    offer order other over paper parameter playlist power premier prior proper quarter rather \
    register render sector senior sensor server super superior tensor tier together transfer \
    trigger twitter under upper user vector vendor water weather whether assist";

const DETERMINERS: &str = "a an the all any each every no its their your my our this that these \
    those what how why when where whether which it them both only";

/// Words that join, and so cannot end a phrase.
const LINKS: &str = "about across after against and around as at based before behind between but by \
    during for from if in including into like nor of on onto or over per so such than then through \
    to under unless until using via when where whether while who whose with within without";

const ADVERBS: &str = "always never also only first just often proactively actively carefully clearly \
    explicitly consistently continuously systematically thoroughly strictly automatically briefly \
    gently politely regularly immediately autonomously";

/// Verbs of manner and judgement. An order that starts with one is likely a rule.
const CONDUCT: &str = "acknowledge admit answer ask assume be celebrate challenge cite clarify \
    communicate confirm distinguish emphasise emphasize encourage escalate explain favor favour flag \
    give ground highlight keep lead listen match mention name offer praise prefer preserve prioritise \
    prioritize push quantify question recommend reply respect respond say separate show speak start \
    state stay suggest summarise summarize teach tell treat trust warn";

/// Verbs of making. An order that starts with one is likely a task.
const TASKS: &str = "add aim analyse analyze begin build collect conduct configure create deliver \
    deploy design detect develop enable establish examine execute extract gather generate identify \
    implement install leverage migrate perform process produce reduce run set support transform \
    understand update";

fn set(words: &'static str) -> HashSet<&'static str> {
    words.split(' ').collect()
}

macro_rules! word_tests {
    ($($name:ident = $words:ident,)+) => {$(
        pub(super) fn $name(word: &str) -> bool {
            static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| set($words));
            WORDS.contains(word)
        }
    )+};
}

// Each test expects a lower-case word without punctuation, as `bare` returns.
word_tests! {
    is_plain_verb = VERBS,
    is_noun_verb = NOUN_VERBS,
    is_listed_job = JOBS,
    is_no_job = NOT_JOBS,
    is_determiner = DETERMINERS,
    is_link = LINKS,
    is_adverb = ADVERBS,
    is_conduct = CONDUCT,
    is_task = TASKS,
}

/// A word in lower case, without the punctuation around it.
pub(super) fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).replace('’', "'").to_lowercase()
}

pub(super) fn bare_words(text: &str) -> Vec<String> {
    text.split(' ').map(bare).collect()
}

pub(super) fn is_verb(word: &str) -> bool {
    is_plain_verb(word) || is_noun_verb(word)
}

pub(super) fn is_job(word: &str) -> bool {
    let word = word.rsplit(['-', '/']).next().unwrap_or(word);
    let has_ending = ["er", "or", "ist", "ian", "sman"].iter().any(|end| word.ends_with(end));
    is_listed_job(word) || has_ending && word.len() > 4 && !is_no_job(word)
}

/// `checks` for `check`.
pub(super) fn third_person(verb: &str) -> String {
    match verb.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        _ if verb == "be" => "is".to_owned(),
        Some(stem) => format!("{stem}ies"),
        None if ["s", "sh", "ch", "x", "o"].iter().any(|end| verb.ends_with(end)) => {
            format!("{verb}es")
        }
        None => format!("{verb}s"),
    }
}

/// `check` for `checks`, if it is a known verb.
pub(super) fn verb_of_third_person(word: &str) -> Option<String> {
    let stems = [("s", ""), ("es", ""), ("ies", "y")].into_iter();
    let mut stems =
        stems.filter_map(|(end, add)| Some(format!("{}{add}", word.strip_suffix(end)?)));
    stems.find(|stem| is_verb(stem) || is_among(stem, "specialize specialise excel know"))
}

/// `plan` for `planning`, if it is a known verb.
pub(super) fn verb_of_gerund(word: &str) -> Option<String> {
    let stem = word.strip_suffix("ing").filter(|stem| stem.is_ascii() && stem.len() > 1)?;
    let stems = [stem.to_owned(), format!("{stem}e"), stem[..stem.len() - 1].to_owned()];
    stems.into_iter().find(|stem| is_verb(stem))
}
