"""The networks on CTranslate2: runtime, taggers and BART."""
