#ifdef __x86_64__
#include <immintrin.h>

__m128d Fused(__m128d left, __m128d right, __m128d sum) { return _mm_fmadd_pd(left, right, sum); }
#endif
