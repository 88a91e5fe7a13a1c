//! How acronyms and product names are written.

/// Words that are not written with one leading capital.
const KNOWN: &str = "A2A ADR AEM AI API AR AWS BI CD CEO CFO CI CLI CMS CRM CSS CSV CTO CV DB DBA DevOps \
    DevSecOps DNS DX E2E ETL FAQ FastAPI FinOps GCP GitHub GitLab GitOps GPU GraphQL gRPC GTM HR HTML \
    HTTP IaC iOS IoT JavaScript JSON JWT KYC LinkedIn LLM macOS MCP ML MLOps MongoDB MySQL NLP OAuth \
    OCR OpenAI OpenAPI PDF PHP PostgreSQL PowerShell PR PRD QA RAG SaaS SDK SDR SEO SMS SQL SRE TDD \
    TikTok TypeScript UI URL UX VR WordPress XML XR YAML YouTube";

/// Names that an identifier cannot hold as they are written.
const SPELT_OUT: [(&str, &str); 8] = [
    ("cpp", "C++"),
    ("csharp", "C#"),
    ("fsharp", "F#"),
    ("dotnet", ".NET"),
    ("cicd", "CI/CD"),
    ("ab", "A/B"),
    ("nodejs", "Node.js"),
    ("nextjs", "Next.js"),
];

pub(crate) fn known(word: &str) -> Option<&'static str> {
    let spelt_out = || SPELT_OUT.iter().find(|(plain, _)| plain.eq_ignore_ascii_case(word));
    KNOWN.split(' ').find(|known| known.eq_ignore_ascii_case(word)).or_else(|| Some(spelt_out()?.1))
}

/// The spelling of `word` in `text`, if the spelling is unusual: `PyTorch`, `NOAA`, `React 19`.
pub(crate) fn found_in(text: &str, word: &str) -> Option<String> {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let words = || text.split(|c: char| !c.is_alphanumeric());
    if stem.len() > 3 && stem.len() < word.len() {
        let spaced = format!("{} {}", super::capitalise(stem), &word[stem.len()..]);
        if text.contains(&spaced) {
            return Some(spaced);
        }
    }
    let uses: Vec<&str> = words().filter(|found| found.eq_ignore_ascii_case(word)).collect();
    let has_inner_capital = |found: &&&str| found.chars().skip(1).any(char::is_uppercase);
    let own = uses.iter().find(has_inner_capital)?;
    let is_mixed = own.contains(char::is_lowercase);
    // Prompts use capitals for emphasis, so require capitals in at least half of the word's uses.
    let is_acronym = word.len() <= 5
        && 2 * uses.iter().filter(has_inner_capital).count() >= uses.len()
        && !uses.iter().any(|found| found.starts_with(char::is_uppercase) && found != own);
    (is_mixed || is_acronym).then(|| (*own).to_owned())
}

/// `cpp` for `C++`, which would otherwise share the id `c` with `C#`.
pub(crate) fn without_symbols(word: &str) -> String {
    let symbolic = SPELT_OUT[..4].iter();
    symbolic.fold(word.to_lowercase(), |word, (plain, name)| {
        word.replace(&name.to_lowercase(), &format!(" {plain} "))
    })
}

/// A word of Arabic or Hebrew in Latin letters. Neither writes its short vowels, so an `a` stands
/// between consonants.
pub(crate) fn with_vowels(word: &str) -> String {
    let (mut latin, mut after_consonant) = (String::new(), false);
    for (at, letter) in word.chars().enumerate() {
        let vowel = match letter {
            'ا' | 'أ' | 'آ' | 'ى' | 'ة' | 'ع' | 'א' | 'ע' => Some("a"),
            'إ' => Some("i"),
            'ي' | 'ی' | 'י' if after_consonant => Some("i"),
            'و' if after_consonant => Some("u"),
            'ו' if after_consonant => Some("o"),
            _ => None,
        };
        let sound = vowel.or_else(|| deunicode::deunicode_char(letter)).unwrap_or_default();
        let sound = sound.trim_matches(|c: char| !c.is_ascii_alphanumeric()).to_lowercase();
        if sound.is_empty() || at > 0 && vowel.is_some() && latin.ends_with(&sound) {
            continue;
        }
        let is_consonant = !sound.starts_with(['a', 'e', 'i', 'o', 'u']) && letter.is_alphabetic();
        if after_consonant && is_consonant {
            latin.push('a');
        }
        latin.push_str(&sound);
        after_consonant = is_consonant;
    }
    latin
}

pub(crate) fn lacks_vowels(word: &str) -> bool {
    word.contains(|c| matches!(c, '\u{5d0}'..='\u{5ea}' | '\u{621}'..='\u{6d3}'))
}
