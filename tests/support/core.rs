//! As much of `core` as a translation uses, for targets whose standard library is not installed.
#![feature(auto_traits, decl_macro, intrinsics, lang_items, no_core, repr_simd, rustc_attrs)]
#![allow(internal_features, non_camel_case_types, unnecessary_transmutes)]
#![no_core]
#![rustc_coherence_is_core]

#[lang = "pointee_sized"]
pub trait PointeeSized {}
#[lang = "meta_sized"]
pub trait MetaSized: PointeeSized {}
#[lang = "sized"]
pub trait Sized: MetaSized {}
#[lang = "copy"]
pub trait Copy {}
#[lang = "freeze"]
pub unsafe auto trait Freeze {}
#[lang = "legacy_receiver"]
pub trait LegacyReceiver {}
#[lang = "drop_in_place"]
pub unsafe fn drop_in_place<T: PointeeSized>(_: *mut T) {}

#[lang = "neg"]
pub trait Neg {
    type Output;
    fn neg(self) -> Self::Output;
}

macro_rules! scalars {
    ($($unsigned:ty)*; $($signed:ty)*) => {
        $(impl Copy for $unsigned {})*
        $(impl Copy for $signed {}
        impl Neg for $signed {
            type Output = Self;
            fn neg(self) -> Self { -self }
        })*
    };
}
scalars!(u8 u16 u32 u64 usize f32 f64; i8 i16 i32 i64);
impl<T> Copy for *const T {}
impl<T> Copy for *mut T {}
impl<T: Copy, const N: usize> Copy for [T; N] {}

#[rustc_intrinsic]
unsafe fn transmute<From, To>(value: From) -> To;
#[rustc_intrinsic]
unsafe fn offset<Pointer, Distance>(pointer: Pointer, distance: Distance) -> Pointer;

impl f32 {
    #[inline]
    pub fn to_bits(self) -> u32 { unsafe { transmute(self) } }
}
impl f64 {
    #[inline]
    pub fn to_bits(self) -> u64 { unsafe { transmute(self) } }
}

#[repr(C, packed)]
struct Unaligned<T>(T);

macro_rules! pointer {
    ($kind:tt) => {
        impl<T> *$kind T {
            pub fn cast<U>(self) -> *$kind U { self as _ }
            pub unsafe fn byte_add(self, count: usize) -> Self {
                unsafe { offset(self as *$kind u8, count) as _ }
            }
            pub unsafe fn read_unaligned(self) -> T where T: Copy {
                unsafe { (*(self as *const Unaligned<T>)).0 }
            }
        }
    };
}
pointer!(const);
pointer!(mut);

impl<T: Copy> *mut T {
    pub unsafe fn write_unaligned(self, value: T) {
        unsafe { (*(self as *mut Unaligned<T>)).0 = value }
    }
}

pub mod ptr {
    #[rustc_intrinsic]
    pub unsafe fn copy_nonoverlapping<T>(from: *const T, to: *mut T, count: usize);
}

pub mod prelude {
    pub mod rust_2024 {}
}

pub mod arch {
    #[rustc_builtin_macro]
    pub macro asm() {}
    #[rustc_builtin_macro]
    pub macro global_asm() {}
    #[rustc_builtin_macro]
    pub macro naked_asm() {}

    macro_rules! vectors {
        ($($name:ident $lanes:ty;)*) => {
            $(#[repr(simd)]
            pub struct $name($lanes);
            impl crate::Copy for $name {})*
        };
    }
    pub mod x86 {
        vectors!(__m128i [i64; 2]; __m256i [i64; 4]; __m512i [i64; 8];);
    }
    pub use x86 as x86_64;
    pub mod aarch64 {
        vectors!(uint8x16_t [u8; 16];);
    }
}
